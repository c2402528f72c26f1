import type { Page } from '@playwright/test'
import { boundsOfTrigger, type Exit, type Start, type ZoneEntry } from '../format/manifest.ts'
import { centreOf, distance, type Vec3 } from '../format/space.ts'
import type { Handle, Resources } from '../three/page-handle.ts'
import { placeOf } from '../tools/check/finding.ts'
import { findRoute } from '../tools/check/route.ts'
import { createTerrainReader } from '../tools/check/terrain.ts'
import { type Atlas, readAtlas } from './atlas.ts'
import type { WorldDriver } from './driver.ts'

export interface TourOptions {
  /** Metres a second. Default 20. */
  speed?: number
  /** False walks on without letting each zone's neighbours load first, as a player does. Default true. */
  settle?: boolean
  /** Zones, or split files, to leave out. */
  skip?: string[]
}

export interface TourProblem {
  kind: 'fall' | 'hold' | 'failure' | 'leak'
  message: string
}

export interface TourReport {
  /** Every zone that the player was in. */
  visited: string[]
  /** `blocked` where there is no way on foot: the tour then travels on. That is no problem in itself. */
  links: { from: string; to: string; outcome: 'arrived' | 'blocked' }[]
  problems: TourProblem[]
}

interface Link {
  ends: [string, string]
  /** Set on a path, which is walked from its first end only. */
  exit?: Exit
}

declare const seamwalk: Handle

/** Runs in the page, so that no frame is missed. */
async function follow({ route, speed }: { route: Vec3[]; speed: number }): Promise<{ heldAt?: Vec3; fellAt?: Vec3 }> {
  const { falls } = seamwalk.snapshot().player
  const seen: { heldAt?: Vec3; fellAt?: Vec3 } = {}
  let [walking, footing] = [true, seamwalk.snapshot().player.position]
  const watching = (async () => {
    // A walk may end in the air, and only its landing tells whether it was a fall.
    for (let landed = false, frames = 600; walking || (!landed && frames-- > 0); ) {
      await new Promise(requestAnimationFrame)
      const { player, zones } = seamwalk.snapshot()
      if (player.falls > falls) seen.fellAt ??= footing
      else if (player.held) seen.heldAt ??= player.position
      if (player.grounded) footing = player.position
      landed = player.grounded
      // A zone that will not load would hold the player for ever.
      if (player.held && Object.values(zones).some(({ state }) => state === 'failed'))
        void seamwalk.walkTo(player.position)
    }
  })()
  for (const place of route) {
    const result = await seamwalk.walkTo(place, { speed })
    const [x, , z] = seamwalk.snapshot().player.position
    // A walk that arrived somewhere else has taken a path.
    if (result === 'blocked' || Math.hypot(x - place[0], z - place[2]) > 1) break
  }
  walking = false
  await watching
  return seen
}

function linksOf(stops: ReadonlyMap<string, Start>, { zones }: Atlas): Link[] {
  return [...stops.keys()].flatMap((id) => {
    const { neighbours = [], exits = [] } = zones.get(id) ?? {}
    return [
      ...exits.filter(({ to }) => stops.has(to.zone)).map((exit): Link => ({ ends: [id, exit.to.zone], exit })),
      ...neighbours.filter((other) => other > id && stops.has(other)).map((other): Link => ({ ends: [id, other] })),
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

export async function tour(
  page: Page,
  driver: WorldDriver,
  { speed = 20, settle = true, skip = [] }: TourOptions,
): Promise<TourReport> {
  const atlas = await readAtlas(page)
  const readTerrain = createTerrainReader(atlas.read)
  const zoneOf = (id: string): ZoneEntry => atlas.zones.get(id) as ZoneEntry
  const starts = [...atlas.zones.values()]
    .filter(({ id, source }) => !skip.includes(id) && !skip.includes(source))
    .map(({ id }) => [id, atlas.addresses.get(id)?.start as Start] as const)
  const stops = new Map(starts.filter(([, start]) => !start.flyTowards))
  const report: TourReport = { visited: [], links: [], problems: [] }
  const [visited, failed] = [new Set<string>(), new Set<string>()]
  const problem = (kind: TourProblem['kind'], message: string): unknown => report.problems.push({ kind, message })

  async function goTo(zone: string): Promise<boolean> {
    if (failed.has(zone)) return false
    await page
      .evaluate((to) => seamwalk.travel(to), zone)
      .then(
        () => visited.add(zone),
        (error: Error) =>
          failed.add(zone) && problem('failure', `"${zone}" did not load: ${error.message.split('\n')[0]}`),
      )
    return !failed.has(zone)
  }

  async function cross(from: string, to: string, exit?: Exit): Promise<boolean> {
    const terrain = await readTerrain([...new Set([from, ...zoneOf(from).neighbours])].map(zoneOf))
    const { position } = (await (settle ? driver.settled() : driver.snapshot())).player
    const spawn = exit ? centreOf(boundsOfTrigger(exit.volume)) : (stops.get(to) as Start).position
    const goal: Vec3 = [
      spawn[0],
      terrain.floorsAt(spawn[0], spawn[2]).find((y) => y <= spawn[1] + 1) ?? spawn[1],
      spawn[2],
    ]
    // With no route, a player would still try the straight way, and must not fall out of the world on it.
    const route = [...(findRoute(terrain, position, goal) ?? []), goal]
    const { heldAt, fellAt } = await page.evaluate(follow, { route, speed })
    const way = `on the way from "${from}" to "${to}"`
    if (fellAt) problem('fall', `The player fell out of the world at ${placeOf(fellAt)}, ${way}.`)
    // A path holds the player while it takes them.
    if (heldAt && !(exit && distance(heldAt, goal) < speed / 4 + 4))
      problem('hold', `The player was held at ${placeOf(heldAt)}, ${way}.`)
    const { player } = await (exit ? driver.settled() : driver.snapshot())
    const there = distance(player.position, exit?.to.position ?? goal) < 4
    report.links.push({ from, to, outcome: there ? 'arrived' : 'blocked' })
    if (there) visited.add(to)
    return there
  }

  const open = new Set(linksOf(stops, atlas))
  let here: string | null = null
  const leaves = ({ ends, exit }: Link): boolean => ends[0] === here || (!exit && ends[1] === here)
  for (let link = [...open][0]; link; link = [...open].find(leaves) ?? [...open][0]) {
    open.delete(link)
    const way: string[] = link.ends[1] === here && !link.exit ? link.ends.toReversed() : link.ends
    const [from, to] = way
    here = (from === here || (await goTo(from))) && (await cross(from, to, link.exit)) ? to : null
  }
  // The walk has made whatever is made only once, so one more lap must end with no more than it began with.
  async function countAfter(lap: string[]): Promise<Resources> {
    for (const zone of [...lap, ...all.slice(0, 1)]) await goTo(zone)
    await driver.settled()
    return page.evaluate(() => seamwalk.resources())
  }
  const all = starts.map(([id]) => id)
  const before = await countAfter([...all.filter((id) => !visited.has(id)), ...all.slice(-1)])
  report.problems.push(...leaksBetween(before, await countAfter(all.slice(1))))
  return { ...report, visited: [...visited].sort() }
}
