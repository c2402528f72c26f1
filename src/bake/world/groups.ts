import type { Group, GroupChildren, RootGroup } from '../../format/manifest.ts'
import { centreOf, longestAxisOf, union } from '../../format/space.ts'
import type { BakeContext } from '../bake-files.ts'
import type { BakedZone } from '../bake-zone.ts'
import type { BakedGroup } from '../blockout/bake-group.ts'
import { digest } from '../file-store.ts'
import { groupBy } from '../group-by.ts'
import { roundedOutwards } from '../zone/zone-contents.ts'

export interface BakedGroups {
  /** By layer. */
  roots: Map<string | undefined, RootGroup>
  /** The files of all groups, and of their lists of children. */
  files: string[]
}

/** A group of at most this many zones has no smaller groups in it. */
const LEAF_ZONES = 12
/** With fewer zones, starting threads takes longer than baking the groups. */
const WORTH_THREADS = 200

/** Splits zones in the middle of the longest side of their centres, which keeps a grid's rows whole. */
function halves(zones: readonly BakedZone[]): BakedZone[][] {
  const centres = zones.map(({ bounds }) => centreOf(bounds))
  const { min, max } = union(centres.map((centre) => ({ min: centre, max: centre })))
  const axis = longestAxisOf({ min, max })
  // Off the very middle, on which a row of an odd grid would lie.
  const cut = min[axis] + (max[axis] - min[axis]) * 0.49
  const sides = [zones.filter((_, i) => centres[i][axis] < cut), zones.filter((_, i) => centres[i][axis] >= cut)]
  return sides[0].length > 0 ? sides : [zones.slice(0, zones.length >> 1), zones.slice(zones.length >> 1)]
}

const quarters = (zones: readonly BakedZone[]): BakedZone[][] =>
  halves(zones).flatMap((half) => (half.length > LEAF_ZONES ? halves(half) : [half]))

/** Merges the zones' blockouts into a tree of groups for each layer. A group whose zones have not changed is taken from the cache. */
export async function bakeGroups(all: readonly BakedZone[], { cache, run }: BakeContext): Promise<BakedGroups> {
  const drawn = all.filter(({ captureMesh }) => captureMesh)
  const earlier = cache.groups
  const files: string[] = []
  cache.groups = new Map()

  /** Bakes all below a group. Returns the file of its children, and what it is made from. */
  async function bakeChildren(
    zones: readonly BakedZone[],
    id: string,
  ): Promise<Pick<Group, 'children' | 'count' | 'error'> & { captureMeshes: string[] }> {
    const isLeaf = zones.length <= LEAF_ZONES
    const below = await Promise.all(
      (isLeaf ? [] : quarters(zones)).map((some, i) => bakeWithChildren(some, `${id}${i}`)),
    )
    const list: GroupChildren = {
      groups: below.map(({ group }) => group),
      zones: isLeaf ? zones.map((zone) => zone.id) : [],
    }
    const children = cache.store.put(JSON.stringify(list), 'json')
    files.push(children)
    const parts = isLeaf ? zones : below
    const errors = isLeaf ? zones.flatMap(({ inexact }) => inexact?.chunks ?? []) : list.groups
    return {
      children,
      count: parts.length,
      error: Math.max(0, ...errors.map(({ error }) => error)),
      captureMeshes: parts.map(({ captureMesh }) => captureMesh as string),
    }
  }

  async function bakeWithChildren(
    zones: readonly BakedZone[],
    id: string,
  ): Promise<{ group: Group; captureMesh: string }> {
    const { captureMeshes, ...below } = await bakeChildren(zones, id)
    const bounds = roundedOutwards(union(zones.map((zone) => zone.bounds)))
    const key = digest(JSON.stringify([bounds, captureMeshes]))
    const task = { store: cache.store.folder, bounds, captureMeshes }
    const inThread = drawn.length >= WORTH_THREADS && earlier.size === 0
    const baked: BakedGroup = earlier.get(key) ?? (await run('bakeGroup', task, inThread))
    cache.groups.set(key, baked)
    files.push(baked.asset.file)
    const error = Number(Math.hypot(baked.error, below.error).toPrecision(2))
    return {
      group: { ...below, id, layer: zones[0].layer, bounds, error, asset: baked.asset },
      captureMesh: baked.captureMesh,
    }
  }

  const roots: BakedGroups['roots'] = new Map()
  for (const [layer, zones] of groupBy(drawn, (zone) => zone.layer)) {
    const { children } = await bakeChildren(zones, layer === undefined ? '' : `${layer} `)
    roots.set(layer, { bounds: union(zones.map(({ bounds }) => bounds)), children })
  }
  return { roots, files: files.sort() }
}
