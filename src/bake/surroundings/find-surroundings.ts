import { createBoxTree } from '../../format/box-tree.ts'
import { type Box, containsBox, distanceXZ, grow, union, widthOf } from '../../format/space.ts'
import { type Inventory, meshInstancesIn } from '../zone/inventory.ts'
import type { MeshInstance } from '../zone/mesh-instance.ts'
import type { OutlinePart } from './outline.ts'
import { isPlane, isSea } from './seas.ts'
import { isSky } from './skies.ts'

/** What the bake of one file must know of the world's skies and seas. */
export interface SkiesAndSeas {
  /** The keys of its meshes that are a sky. */
  sky: string[]
  /** The bounds of the seas that are in it or around it. */
  seas: Box[]
}

/** Finds the skies and seas of a world, which may be in other files than what they surround. */
export function findSurroundings<File>(outlines: ReadonlyMap<File, readonly OutlinePart[]>): Map<File, SkiesAndSeas> {
  const parts = [...outlines.values()].flat()
  const partsNear = createBoxTree(parts, ({ bounds }) => bounds).near
  const skies = new Set(parts.filter((part) => part.shell && isSky(part, partsNear(part.bounds, widthOf(part.bounds)))))
  const contentsOf = ({ bounds }: OutlinePart): OutlinePart[] => partsNear(bounds, 0).filter((part) => !skies.has(part))
  const planes = parts.filter(isPlane)
  const waters = planes.filter((plane) => isSea(plane, contentsOf(plane))).map(({ bounds }) => bounds)
  const isBed = ({ bounds }: OutlinePart): boolean =>
    waters.some(
      (sea) => distanceXZ(sea, bounds) === 0 && bounds.max[1] <= sea.max[1] && widthOf(bounds) > widthOf(sea) / 2,
    )
  // A sea lies under itself, so it passes this test too.
  const seas = planes.filter(isBed).map(({ bounds }) => bounds)

  const found = new Map<File, SkiesAndSeas>()
  for (const [file, own] of outlines) {
    const bounds = union(own.map((part) => part.bounds))
    found.set(file, {
      sky: own.flatMap((part) => (skies.has(part) && part.shell?.keys) || []),
      seas: seas.filter((sea) => distanceXZ(sea, bounds) === 0),
    })
  }
  return found
}

/** Marks the meshes that a sea is made of. */
export function markSeas(inventory: Inventory, seas: readonly Box[]): void {
  const isPartOf = ({ bounds }: MeshInstance, sea: Box): boolean =>
    containsBox(grow(sea, 1e-3), bounds) && bounds.max[1] > sea.max[1] - 0.01
  const meshes = meshInstancesIn(inventory).filter((instance) => seas.some((sea) => isPartOf(instance, sea)))
  for (const instance of meshes) instance.isSea = true
  if (meshes.length > 0) inventory.applied.sea = meshes.map(({ node }) => node.getName())
}

/** The height at and below which nobody should start. */
export const seaLevelOf = ({ seas }: SkiesAndSeas): number | undefined =>
  seas.length > 0 ? Math.max(...seas.map(({ max }) => max[1])) : undefined
