import type { BufferGeometry, Material, Mesh } from 'three'

const layoutOf = ({ attributes }: BufferGeometry): string[] =>
  Object.entries(attributes).map(([name, { array, itemSize }]) => `${name} ${array.constructor.name} ${itemSize}`)

/** What a pipeline depends on, besides the program and the render target. An alpha test decides a shadow's program. */
export function pipelineKeyOf(mesh: Mesh, material = mesh.material as Material): string {
  const { transparent, blending, depthWrite, side, alphaTest } = material
  const isMirrored = mesh.matrixWorld.determinant() < 0
  return String([
    mesh.type,
    isMirrored,
    transparent,
    blending,
    depthWrite,
    side,
    alphaTest > 0,
    layoutOf(mesh.geometry),
  ])
}
