// Gives the triangles of a generated blockout that stand for a named material the colour or the shader that an app asks for.
import { BufferAttribute, Color, type ColorRepresentation, type Material, Mesh } from 'three'
import { cornersWhere, markerAt, markersIn } from '../../format/extras.ts'
import { markerOfMaterial } from '../../format/names.ts'
import type { Plugin } from '../plugin.ts'
import { raycastIfVisible } from '../webgl/raycast.ts'
import { objectRunsByVertex, withCorners } from './build-geometries.ts'
import type { Chunk, Model } from './build-model.ts'
import type { DisposeScope } from './dispose-scope.ts'
import type { MaterialFactory } from './materials.ts'
import type { Task } from './scheduler.ts'

const isMaterial = (standIn: ColorRepresentation | Material): standIn is Material =>
  typeof standIn === 'object' && 'isMaterial' in standIn

function paint({ geometry }: Mesh, runs: ArrayLike<number>, marker: number, { r, g, b }: Color): void {
  const { array, itemSize, normalized, count } = geometry.attributes.color
  // A copy, since other zones may be built from the same file.
  const colours = new BufferAttribute(array.slice(), itemSize, normalized)
  for (let vertex = 0; vertex < count; vertex++) if (markerAt(runs, vertex) === marker) colours.setXYZ(vertex, r, g, b)
  geometry.setAttribute('color', colours)
}

/** Moves the triangles of one marker into a mesh of their own. */
function splitOff(mesh: Mesh, runs: ArrayLike<number>, marker: number, material: Material): Mesh {
  const { geometry } = mesh
  const indices = geometry.index?.array ?? []
  const part = new Mesh(
    withCorners(
      geometry,
      cornersWhere(indices, runs, (each) => each === marker),
    ),
    material,
  )
  geometry.setIndex(cornersWhere(indices, runs, (each) => each !== marker))
  part.raycast = raycastIfVisible
  part.receiveShadow = true
  mesh.add(part)
  part.updateWorldMatrix(false, false)
  return part
}

export function* applyStandIns(
  { mergedMeshes, chunks }: Model,
  plugins: Iterable<Plugin>,
  materials: MaterialFactory,
  scope: DisposeScope,
): Task {
  const named = [...plugins].flatMap((plugin) => Object.entries(plugin.standIns ?? {}))
  const standIns = new Map(named.map(([name, standIn]) => [markerOfMaterial(name), standIn]))
  for (const mesh of standIns.size > 0 ? mergedMeshes : []) {
    const runs = objectRunsByVertex.get(mesh.geometry) ?? []
    const chunk: Chunk = chunks.find(({ node }) => node === mesh.parent) ?? chunks[0]
    const present = [...standIns].filter(([marker]) => markersIn(runs).has(marker))
    // Colours first, since the parts share the vertices as they are when they are split off.
    for (const [marker, standIn] of present) if (!isMaterial(standIn)) paint(mesh, runs, marker, new Color(standIn))
    for (const [marker, standIn] of present) {
      if (!isMaterial(standIn)) continue
      const { geometry } = splitOff(mesh, runs, marker, materials.adopt(standIn, chunk.range))
      scope.add(() => geometry.dispose())
    }
    yield
  }
}
