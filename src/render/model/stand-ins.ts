// Gives the triangles of a generated blockout that stand for a named material the colour or the shader that an app asks for.
import { BufferAttribute, Color, type ColorRepresentation, type Material, Mesh } from 'three'
import { cornersWhere, objectIdAt, objectIdsIn } from '../../format/extras.ts'
import { idOfMaterial } from '../../format/names.ts'
import type { DisposeScope } from '../../tasks/dispose-scope.ts'
import type { Task } from '../../tasks/scheduler.ts'
import { raycastIfVisible } from '../scene/raycast.ts'
import { objectRunsByVertex, withCorners } from './build-geometries.ts'
import type { ModelMaterials } from './materials.ts'
import type { Model } from './model.ts'

const isMaterial = (standIn: ColorRepresentation | Material): standIn is Material =>
  typeof standIn === 'object' && 'isMaterial' in standIn

function paint({ geometry }: Mesh, runs: ArrayLike<number>, id: number, { r, g, b }: Color): void {
  const { array, itemSize, normalized, count } = geometry.attributes.color
  // A copy, since other zones may be built from the same file.
  const colours = new BufferAttribute(array.slice(), itemSize, normalized)
  for (let vertex = 0; vertex < count; vertex++) if (objectIdAt(runs, vertex) === id) colours.setXYZ(vertex, r, g, b)
  geometry.setAttribute('color', colours)
}

/** Moves the triangles of one id into a mesh of their own. */
function splitOff(mesh: Mesh, runs: ArrayLike<number>, id: number, material: Material): Mesh {
  const { geometry } = mesh
  const indices = geometry.index?.array ?? []
  const part = new Mesh(
    withCorners(
      geometry,
      cornersWhere(indices, runs, (each) => each === id),
    ),
    material,
  )
  geometry.setIndex(cornersWhere(indices, runs, (each) => each !== id))
  part.raycast = raycastIfVisible
  part.receiveShadow = true
  mesh.add(part)
  part.updateWorldMatrix(false, false)
  return part
}

/** By a material's name: the colour, or the material, that its surfaces have in generated blockouts. */
export type StandIns = ReadonlyMap<string, ColorRepresentation | Material>

export function* applyStandIns(
  { mergedMeshes }: Model,
  byName: StandIns,
  materials: ModelMaterials,
  scope: DisposeScope,
): Task {
  const standIns = [...byName].map(([name, standIn]) => [idOfMaterial(name), standIn] as const)
  for (const mesh of standIns.length > 0 ? mergedMeshes : []) {
    const runs = objectRunsByVertex.get(mesh.geometry) ?? []
    const present = [...new Map(standIns)].filter(([id]) => objectIdsIn(runs).has(id))
    // Colours first, since the parts share the vertices as they are when they are split off.
    for (const [id, standIn] of present) if (!isMaterial(standIn)) paint(mesh, runs, id, new Color(standIn))
    for (const [id, standIn] of present) {
      if (!isMaterial(standIn)) continue
      const part = splitOff(mesh, runs, id, materials.adopt(standIn))
      materials.addMesh(part)
      scope.add(() => part.geometry.dispose())
    }
    yield
  }
}

/** Adds each stand-in material to a world's shader variants, once for each blockout's geometry. */
export function addStandInVariants({ root }: Model, byName: StandIns, materials: ModelMaterials): void {
  const blockouts = (root.children as Mesh[]).filter(({ geometry }) => geometry?.attributes._surface)
  for (const standIn of [...byName.values()].filter(isMaterial)) {
    for (const { geometry } of blockouts) materials.addMesh(new Mesh(geometry, materials.adopt(standIn)))
  }
}
