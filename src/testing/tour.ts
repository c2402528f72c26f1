import type { Page } from '@playwright/test'
import { startOf } from '../format/layers.ts'
import { boundsOfTrigger, type Exit, type Start, type ZoneEntry } from '../format/manifest.ts'
import { boxDistance, centreOf, distance, pointBox, type Vec3 } from '../format/space.ts'
import type { HeadlessNavigation } from '../navigation/open-navigation.ts'
import { zonesOn } from '../streaming/zones/zone-graph.ts'
import { placeOf } from '../tools/check/finding.ts'
import type { Handle, Resources } from '../world/page-handle.ts'
import type { TourOptions, TourProblem, TourReport } from './tour-report.ts'
import { navigationOf, placesAtExit, routeWithin } from './tour-routes.ts'
import { readWholeIndex, type WholeIndex } from './whole-index.ts'
import type { WorldDriver } from './world-driver.ts'

interface ZoneLink {
  ends: [string, string]
  /** Set on a path, which is walked from its first end only. */
  exit?: Exit
}

declare const seamwalk: Handle

/** Runs in the page, so that no frame is missed. */
async function walkRoute({
  route,
  speed,
}: {
  route: Vec3[]
  speed: number
}): Promise<{ heldAt?: Vec3; fellAt?: Vec3 }> {
  const { falls } = seamwalk.snapshot().player
  const seen: { heldAt?: Vec3; fellAt?: Vec3 } = {}
  let walking = true
  let lastGround = seamwalk.snapshot().player.position
  // It has no name, since a compiler may wrap a named function in a helper that the page lacks.
  const watching = (async () => {
    let landed = false
    let framesToLand = 600
    // A walk may end in the air, and only its landing tells whether it was a fall.
    while (walking || (!landed && framesToLand > 0)) {
      if (!walking) framesToLand--
      await new Promise(requestAnimationFrame)
      const { player, zones } = seamwalk.snapshot()
      if (player.falls > falls) seen.fellAt ??= lastGround
      else if (player.held) seen.heldAt ??= player.position
      if (player.grounded) lastGround = player.position
      landed = player.grounded
      // A zone that will not load would hold the player for ever. A new walk ends the one that is waiting.
      const isStuck = player.held && Object.values(zones).some(({ state }) => state === 'failed')
      if (isStuck) seamwalk.walkTo(player.position)
    }
  })()
  await seamwalk.walkAlong(route, { speed })
  walking = false
  await watching
  return seen
}

function linksOf(stops: ReadonlyMap<string, Start>, { zones }: WholeIndex): ZoneLink[] {
  return [...stops.keys()].flatMap((id) => {
    const { neighbours = [], exits = [] } = zones.get(id) ?? {}
    return [
      ...exits.filter(({ to }) => stops.has(to.zone)).map((exit): ZoneLink => ({ ends: [id, exit.to.zone], exit })),
      ...neighbours.filter((other) => other > id && stops.has(other)).map((other): ZoneLink => ({ ends: [id, other] })),
    ]
  })
}

const leaksBetween = (before: Resources, after: Resources): TourProblem[] =>
  (Object.keys(before) as (keyof Resources)[])
    .filter((kind) => after[kind] > before[kind])
    .map((kind) => ({
      kind: 'leak',
      message: `A lap of the world raised the count of ${kind} from ${before[kind]} to ${after[kind]}.`,
    }))

/** One tour under way. */
interface Tour {
  page: Page
  driver: WorldDriver
  options: Required<Omit<TourOptions, 'skip'>>
  index: WholeIndex
  navigation: HeadlessNavigation | null
  /** The starts of the zones that can be stood in. */
  stops: Map<string, Start>
  visited: Set<string>
  failed: Set<string>
  links: TourReport['links']
  problems: TourProblem[]
}

export async function tour(
  page: Page,
  driver: WorldDriver,
  { speed = 20, settle = true, skip = [] }: TourOptions,
): Promise<TourReport> {
  const whole = await readWholeIndex(page)
  const { layers = [] } = await driver.snapshot()
  const index = { ...whole, zones: zonesOn(whole.zones.values(), layers), start: startOf(whole.manifest, layers) }
  const included = [...index.zones.values()].filter(({ id, source }) => !skip.includes(id) && !skip.includes(source))
  const ids = included.map(({ id }) => id)
  const stops = new Map<string, Start>()
  for (const id of ids) {
    const start = index.directory.get(id)?.start as Start
    if (!start.flyTowards) stops.set(id, start)
  }
  const state: Tour = {
    page,
    driver,
    options: { speed, settle },
    index,
    navigation: await navigationOf(index, layers),
    stops,
    visited: new Set(),
    failed: new Set(),
    links: [],
    problems: [],
  }
  await walkEveryLink(state).finally(() => state.navigation?.dispose())
  await checkForLeaks(state, ids)
  return { visited: [...state.visited].sort(), links: state.links, problems: state.problems }
}

/** Takes a link that leaves the player's zone where there is one, and otherwise travels to the start of another. */
async function walkEveryLink(state: Tour): Promise<void> {
  const remaining = new Set(linksOf(state.stops, state.index))
  let here: string | null = null
  const isReversed = ({ ends, exit }: ZoneLink): boolean => !exit && ends[1] === here
  const leavesHere = (link: ZoneLink): boolean => link.ends[0] === here || isReversed(link)
  while (remaining.size > 0) {
    const link = [...remaining].find(leavesHere) ?? [...remaining][0]
    remaining.delete(link)
    const [from, to] = isReversed(link) ? link.ends.toReversed() : link.ends
    const isAtStart: boolean = from === here || (await travelTo(state, from))
    here = null
    if (!isAtStart) continue
    if (await walkLink(state, from, to, link.exit)) here = to
  }
}

/** Returns whether the zone loaded. */
async function travelTo({ page, visited, failed, problems }: Tour, zone: string): Promise<boolean> {
  if (failed.has(zone)) return false
  try {
    await page.evaluate((to) => seamwalk.travel(to), zone)
    visited.add(zone)
    return true
  } catch (error) {
    failed.add(zone)
    problems.push({ kind: 'failure', message: `"${zone}" did not load: ${(error as Error).message.split('\n')[0]}` })
    return false
  }
}

/** A spawn may hang in the air. With no navmesh near it, the height of its ground is not known. */
const isAt = (feet: Vec3, place: Vec3, hasGround: boolean): boolean =>
  distance(feet, hasGround ? place : [place[0], Math.min(place[1], feet[1]), place[2]]) < 4

/** Walks from the player's place in `from` to the start of `to`, or into `exit`. Returns whether they arrived. */
async function walkLink(state: Tour, from: string, to: string, exit?: Exit): Promise<boolean> {
  const { page, driver, index, navigation, problems } = state
  const { speed, settle } = state.options
  const zoneOf = (id: string): ZoneEntry => index.zones.get(id) as ZoneEntry
  const loaded = [from, ...zoneOf(from).neighbours].map(zoneOf)
  const before = await (settle ? driver.settled() : driver.snapshot())
  const goal = exit ? boundsOfTrigger(exit.volume) : pointBox((state.stops.get(to) as Start).position)
  const ends = exit ? placesAtExit(exit) : [centreOf(goal)]
  const found = navigation && (await routeWithin(navigation, before.player.position, ends, loaded))
  // With no route, a player would still try the straight way, and must not fall out of the world on it.
  const route = [...(found ?? []), centreOf(goal)]
  const { heldAt, fellAt } = await page.evaluate(walkRoute, { route, speed })

  const way = `on the way from "${from}" to "${to}"`
  if (fellAt) {
    problems.push({ kind: 'fall', message: `The player fell out of the world at ${placeOf(fellAt)}, ${way}.` })
  }
  // A path holds the player while it takes them.
  const isHeldByPath = heldAt && exit && boxDistance(pointBox(heldAt), goal) < speed / 4 + 4
  if (heldAt && !isHeldByPath) {
    problems.push({ kind: 'hold', message: `The player was held at ${placeOf(heldAt)}, ${way}.` })
  }

  const after = await (exit ? driver.settled() : driver.snapshot())
  const hasGround = !exit && Boolean(await navigation?.nearestGround(centreOf(goal)))
  const arrived = isAt(after.player.position, exit?.to.position ?? centreOf(goal), hasGround)
  state.links.push({ from, to, outcome: arrived ? 'arrived' : 'blocked' })
  if (arrived) state.visited.add(to)
  return arrived
}

/** Once every zone has been visited, all that is made only once exists. So one more lap must not raise any count. */
async function checkForLeaks(state: Tour, zones: string[]): Promise<void> {
  async function resourcesAfter(lap: string[]): Promise<Resources> {
    // Both counts are taken in the first zone, having come from the last.
    for (const zone of [...lap, ...zones.slice(0, 1)]) await travelTo(state, zone)
    await state.driver.settled()
    return state.page.evaluate(() => seamwalk.resources())
  }
  const unvisited = zones.filter((id) => !state.visited.has(id))
  const before = await resourcesAfter([...unvisited, ...zones.slice(-1)])
  const after = await resourcesAfter(zones.slice(1))
  state.problems.push(...leaksBetween(before, after))
}
