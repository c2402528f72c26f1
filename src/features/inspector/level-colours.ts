import { Color, LinearSRGBColorSpace, type Material, type Mesh, type Texture } from 'three'
import type { MeshLevel, PluginContext } from '../../world/api/index.ts'

/** What the scene can be coloured by, with each legend, from fine to coarse. */
export const LEGENDS = {
  'mesh level': {
    exported: '#f25c54',
    reduced: '#f2a03c',
    'reduced more': '#f2e14c',
    blockout: '#4cd08a',
    group: '#4aa8f0',
    skybox: '#b58cf0',
  },
  'texture size': {
    '2048 px or more': '#f25c54',
    '1024 px': '#f2a03c',
    '512 px': '#f2e14c',
    '256 px': '#4cd08a',
    '128 px or less': '#4aa8f0',
    none: '#8797a5',
  },
}

export type Colouring = keyof typeof LEGENDS

function colourOfLevel(level: MeshLevel): string {
  const legend = LEGENDS['mesh level']
  if (typeof level === 'string') return legend[level]
  return [legend.exported, legend.reduced][level] ?? legend['reduced more']
}

/** Of all its textures, a ground's layers among them. A material that is derived from another inherits them. */
function longestSideOf(material: Material): number {
  let side = 0
  for (const key in material) {
    const texture = Reflect.get(material, key) as Texture<{ width: number; height: number } | null> | null
    if (texture?.isTexture && texture.image) side = Math.max(side, texture.image.width, texture.image.height)
  }
  return side
}

function colourOfTexture(level: MeshLevel, material: Material): string {
  const legend = LEGENDS['texture size']
  const side = level === 'skybox' ? 0 : longestSideOf(material)
  if (!side) return legend.none
  if (side > 1024) return legend['2048 px or more']
  if (side > 512) return legend['1024 px']
  if (side > 256) return legend['512 px']
  return side > 128 ? legend['256 px'] : legend['128 px or less']
}

/** Colours all that is streamed, until the returned cancel is called. It links programs of its own, so it may stutter. */
export function showLevelColours({ world, host, diagnostics }: PluginContext, by: Colouring): () => void {
  /** Meshes share materials, and differ in level, so each gets one of its own. */
  const tinted = new Map<Mesh, { original: Material; material: Material; tint: Color }>()

  function restore(mesh: Mesh): void {
    const entry = tinted.get(mesh)
    if (mesh.material === entry?.material) mesh.material = entry.original
    entry?.material.dispose()
    tinted.delete(mesh)
  }

  function paint(mesh: Mesh, level: MeshLevel): void {
    // The app may have given it another material.
    if (tinted.get(mesh)?.material !== mesh.material) restore(mesh)
    if (Array.isArray(mesh.material)) return
    const tint = tinted.get(mesh)?.tint ?? new Color()
    const entry = tinted.get(mesh) ?? {
      original: mesh.material,
      material: diagnostics.createColouredMaterial(mesh.material, tint),
      tint,
    }
    tinted.set(mesh, entry)
    mesh.material = entry.material
    const colour = by === 'mesh level' ? colourOfLevel(level) : colourOfTexture(level, entry.original)
    // Not converted, since it is mixed in after the output's own conversion.
    tint.setStyle(colour, LinearSRGBColorSpace)
  }

  function paintAll(): void {
    const levels = diagnostics.meshLevels()
    for (const [mesh, level] of levels) paint(mesh, level)
    for (const mesh of tinted.keys()) if (!levels.has(mesh)) restore(mesh)
  }

  host.invalidate()
  return world.addPlugin({
    lateUpdate: paintAll,
    dispose() {
      for (const mesh of tinted.keys()) restore(mesh)
      host.invalidate()
    },
  })
}
