import type { Group, GroupChildren, RootGroup } from '../../format/manifest.ts'
import { type Box, centreOf, union } from '../../format/space.ts'
import type { BakeContext } from '../bake-files.ts'
import type { BakedZone } from '../bake-zone.ts'
import type { BakedGroup } from '../blockout/bake-group.ts'
import type { Cache } from '../cache.ts'
import { digest } from '../file-store.ts'
import { forEachLimited } from '../for-each-limited.ts'
import { groupBy } from '../group-by.ts'
import { beginStage } from '../progress.ts'
import { distantZoneOf, type GroupTree } from '../sky/distant-parts.ts'
import { keepOnly } from '../table.ts'
import { roundedOutwards } from '../zone/zone-contents.ts'
import { halves } from './spatial-groups.ts'

export interface BakedGroups {
  /** By layer: what skyboxes are captured from. */
  trees: Map<string | undefined, GroupTree>
  /** By layer. */
  roots: Map<string | undefined, RootGroup>
  /** The files of all groups, and of their lists of children. */
  files: string[]
}

/** A group, before it is baked. */
interface GroupPlan {
  id: string
  layer?: string
  bounds: Box
  /** Covers all that it depends on. */
  key: string
  /** It is made of either. */
  groups: GroupPlan[]
  zones: readonly BakedZone[]
  /** How many levels of groups are below it. */
  height: number
}

/** A group of at most this many zones has no smaller groups in it. */
const LEAF_ZONES = 12
/** With fewer groups to bake, starting threads takes longer than they do. */
const WORTH_THREADS = 32
/** Groups of this height or more take 200 MB each to simplify, and are few. They are baked one at a time. */
const HEAVY_HEIGHT = 3

const halvesOf = (zones: readonly BakedZone[]): BakedZone[][] => halves(zones, ({ bounds }) => centreOf(bounds))

const quarters = (zones: readonly BakedZone[]): BakedZone[][] =>
  halvesOf(zones).flatMap((half) => (half.length > LEAF_ZONES ? halvesOf(half) : [half]))

function planGroup(all: readonly BakedZone[], id: string): GroupPlan {
  const zones = all.length <= LEAF_ZONES ? all : []
  const groups = all.length <= LEAF_ZONES ? [] : quarters(all).map((some, i) => planGroup(some, `${id}${i}`))
  const bounds = roundedOutwards(union(all.map((zone) => zone.bounds)))
  const key = digest(JSON.stringify([bounds, zones.map((zone) => zone.captureMesh), groups.map((group) => group.key)]))
  const height = Math.max(0, ...groups.map((group) => group.height + 1))
  return { id, layer: all[0].layer, bounds, key, groups, zones, height }
}

const allBelow = ({ groups }: GroupPlan): GroupPlan[] => groups.flatMap((group) => [group, ...allBelow(group)])

const bakedOf = ({ key }: GroupPlan, cache: Cache): BakedGroup => cache.groups.get(key) as BakedGroup

/** The lowest first, since each is made of those below it. */
async function bakeMissingGroups(plans: readonly GroupPlan[], { cache, run, onProgress }: BakeContext): Promise<void> {
  const missing = plans.filter(({ key }) => !cache.groups.has(key)).sort((a, b) => a.height - b.height)
  const advance = beginStage('groups', missing.length, onProgress)
  async function bakeOne({ key, bounds, groups, zones }: GroupPlan): Promise<void> {
    const parts = [...zones, ...groups.map((group) => bakedOf(group, cache))]
    const captureMeshes = parts.map(({ captureMesh }) => captureMesh as string)
    const task = { store: cache.store.folder, bounds, captureMeshes }
    cache.groups.set(key, await run('bakeGroup', task, missing.length >= WORTH_THREADS))
    advance()
  }
  for (const [height, level] of groupBy(missing, (plan) => plan.height)) {
    if (height < HEAVY_HEIGHT) await forEachLimited(level, bakeOne)
    else for (const plan of level) await bakeOne(plan)
  }
}

/** Writes the lists of children of a group, and of all below it. It adds every file that they name to `files`. */
function writeChildren(plan: GroupPlan, cache: Cache, files: string[]): Pick<Group, 'children' | 'count' | 'error'> {
  const groups = plan.groups.map((child): Group => {
    const below = writeChildren(child, cache, files)
    const { asset, error: ownError } = bakedOf(child, cache)
    files.push(asset.file)
    const error = Number(Math.hypot(ownError, below.error).toPrecision(2))
    return { ...below, id: child.id, layer: child.layer, bounds: child.bounds, error, asset }
  })
  const list: GroupChildren = { groups, zones: plan.zones.map(({ id }) => id) }
  const children = cache.store.put(JSON.stringify(list), 'json')
  files.push(children)
  const parts = [...groups, ...plan.zones.flatMap(({ inexact }) => inexact?.chunks ?? [])]
  const error = parts.reduce((most, part) => Math.max(most, part.error), 0)
  return { children, count: groups.length + plan.zones.length, error }
}

function treeOf(plan: GroupPlan, cache: Cache): GroupTree {
  const groups = plan.groups.map((child) => {
    const below = treeOf(child, cache)
    const { captureMesh, error } = bakedOf(child, cache)
    const errorBelow = Math.max(0, ...below.groups.map((group) => group.error))
    return { ...below, bounds: child.bounds, captureMesh, error: Math.hypot(error, errorBelow) }
  })
  return { groups, zones: plan.zones.map(distantZoneOf) }
}

/** Merges the zones' blockouts into a tree of groups for each layer. A group whose zones have not changed is taken from the cache. */
export async function bakeGroups(all: readonly BakedZone[], context: BakeContext): Promise<BakedGroups> {
  const drawn = all.filter(({ captureMesh }) => captureMesh)
  const trees = [...groupBy(drawn, ({ layer }) => layer)].map(([layer, zones]) => ({
    bounds: union(zones.map(({ bounds }) => bounds)),
    root: planGroup(zones, layer === undefined ? '' : `${layer} `),
  }))
  const plans = trees.flatMap(({ root }) => allBelow(root))
  await bakeMissingGroups(plans, context)
  keepOnly(context.cache.groups, new Set(plans.map(({ key }) => key)))

  const files: string[] = []
  const roots: BakedGroups['roots'] = new Map()
  for (const { bounds, root } of trees) {
    roots.set(root.layer, { bounds, children: writeChildren(root, context.cache, files).children })
  }
  return {
    roots,
    trees: new Map(trees.map(({ root }) => [root.layer, treeOf(root, context.cache)])),
    files: files.sort(),
  }
}
