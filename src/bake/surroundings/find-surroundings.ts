import { type BoxTree, createBoxTree } from '../../format/box-tree.ts'
import { type Box, containsBox, distanceXZ, grow, isEmpty, widthOf } from '../../format/space.ts'
import { type Inventory, meshInstancesIn } from '../zone/inventory.ts'
import type { MeshInstance } from '../zone/mesh-instance.ts'
import type { OutlinePart } from './outline.ts'
import { isPlane, isSea } from './seas.ts'
import { isSky } from './skies.ts'
import type { StoredOutline } from './stored-outline.ts'

/** What the bake of one file must know of the world's skies and seas. */
export interface SkiesAndSeas {
  /** The keys of its meshes that are a sky. */
  sky: string[]
  /** The bounds of the seas that are in it or around it. */
  seas: Box[]
}

type ReadOutline = (outline: StoredOutline) => OutlinePart[]

/** The numbers of the parts that are a sky, for each outline that has a shell. */
type Skies = Map<StoredOutline, number[]>

/** Searches the parts of all outlines, but for those in `leftOut`. */
function createPartSearch(
  outlines: readonly StoredOutline[],
  read: ReadOutline,
): (area: Box, distance: number, leftOut?: Skies) => OutlinePart[] {
  const withParts = outlines.filter(({ bounds }) => !isEmpty(bounds))
  let tree: BoxTree<StoredOutline> | undefined
  return (area, distance, leftOut) => {
    tree ??= createBoxTree(withParts, ({ bounds }) => bounds)
    return tree
      .near(area, distance)
      .flatMap((outline) =>
        read(outline).filter(
          ({ bounds }, i) => distanceXZ(area, bounds) <= distance && !leftOut?.get(outline)?.includes(i),
        ),
      )
  }
}

/** Finds the skies and seas of a world, which may be in other files than what they surround. */
export function findSurroundings(
  outlines: readonly StoredOutline[],
  read: ReadOutline,
): (outline: StoredOutline) => SkiesAndSeas {
  const partsNear = createPartSearch(outlines, read)
  const skies: Skies = new Map()
  for (const outline of outlines.filter(({ hasShell }) => hasShell)) {
    const isOne = (part: OutlinePart): boolean =>
      part.shell !== undefined && isSky(part, partsNear(part.bounds, widthOf(part.bounds)))
    skies.set(
      outline,
      read(outline).flatMap((part, i) => (isOne(part) ? [i] : [])),
    )
  }
  const planes: Box[] = []
  const waters: Box[] = []
  for (const outline of outlines.filter(({ hasPlane }) => hasPlane)) {
    for (const plane of read(outline).filter(isPlane)) {
      planes.push(plane.bounds)
      if (isSea(plane, partsNear(plane.bounds, 0, skies))) waters.push(plane.bounds)
    }
  }
  const watersAt = createBoxTree(waters, (box) => box).near
  const isBed = (plane: Box): boolean =>
    watersAt(plane).some((sea) => plane.max[1] <= sea.max[1] && widthOf(plane) > widthOf(sea) / 2)
  // A sea lies under itself, so it passes this test too.
  const seasAt = createBoxTree(planes.filter(isBed), (box) => box).near
  return (outline) => ({
    sky: (skies.get(outline) ?? []).flatMap((i) => read(outline)[i].shell?.keys ?? []),
    seas: seasAt(outline.bounds),
  })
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
