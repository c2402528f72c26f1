import type { BakedWorld } from '../../bake/bake-world.ts'
import { groupBy } from '../../bake/group-by.ts'
import { count } from '../../bake/summary.ts'
import type { LinkedZone } from '../../bake/world/neighbours.ts'
import { shortIdOf } from '../../format/labels.ts'
import {
  type Box,
  centreOf,
  distance,
  distanceXZ,
  grow,
  minus,
  pointBox,
  union,
  type Vec3,
  widthOf,
} from '../../format/space.ts'
import { html, type Markup } from '../markup.ts'
import type { CheckContext, Finding } from './finding.ts'
import { picturesOfGround, routesFromStart } from './report-ground.ts'

/** Zones that lie together, and so share a map. */
interface MapArea {
  bounds: Box
  zones: LinkedZone[]
}

/** A numbered finding on a map. */
interface Pin extends Finding {
  index: number
  position: Vec3
}

/** How many lines of text would fit across the first map, and across each of the small ones. */
const LINES = { first: 50, small: 16 }
/** How many pixels of the navmesh's picture go to such a line. */
const PIXELS_A_LINE = 24

/** What a map shows besides its zones. */
interface MapContents {
  pins: readonly Pin[]
  /** The URL of the navmesh's picture. */
  ground: string
  routes: readonly Vec3[][]
}

/** Areas share a map unless the space between them is wider than the larger is. The one with the most zones is first. */
function areasOf({ zones, manifest }: BakedWorld): MapArea[] {
  const areas = new Set<MapArea>()
  const areaNear = (box: Box): MapArea | undefined =>
    [...areas].find(({ bounds }) => distanceXZ(box, bounds) <= Math.max(widthOf(box), widthOf(bounds)))
  for (const zone of zones) {
    let area: MapArea = { bounds: zone.bounds, zones: [zone] }
    for (let near = areaNear(area.bounds); near; near = areaNear(area.bounds)) {
      areas.delete(near)
      area = { bounds: union([near.bounds, area.bounds]), zones: near.zones.concat(area.zones) }
    }
    areas.add(area)
  }
  const hasStart = (area: MapArea): number => Number(area.zones.some(({ id }) => id === manifest.start?.zone))
  return [...areas].sort((a, b) => b.zones.length - a.zones.length || hasStart(b) - hasStart(a))
}

/** Leaves out the points that are within `metres` of the one before. */
function thinned(route: readonly Vec3[], metres: number): Vec3[] {
  const kept = [route[0]]
  for (const point of route) if (distance(point, kept[kept.length - 1]) > metres) kept.push(point)
  return kept
}

function mapOf(
  area: MapArea,
  { pins, ground, routes }: MapContents,
  lines: number,
  world: BakedWorld,
  findings: readonly Finding[],
): Markup {
  const unit = Math.max(widthOf(area.bounds), 0.01) / lines
  const { min: corner, max } = grow(area.bounds, 2 * unit)
  // Measured from the map's corner, since browsers draw SVG with 32-bit numbers.
  const onMap = (position: Vec3): Vec3 => minus(position, corner)
  const rows = new Map(world.zones.map(({ id }, i) => [id, i]))
  const centres = new Map(world.zones.map(({ id, bounds }) => [id, centreOf(bounds)]))
  const tones = new Map(findings.toReversed().map(({ zone, severity }) => [zone, severity]))
  function line(from: Vec3, to: Vec3, kind: string): Markup {
    const [x1, , y1] = onMap(from)
    const [x2, , y2] = onMap(to)
    return html`<line class="${kind}" x1="${x1}" y1="${y1}" x2="${x2}" y2="${y2}"/>`
  }

  const links = area.zones.map(({ id, bounds, neighbours, exits = [] }) => [
    neighbours.filter((other) => other > id).map((other) => line(centreOf(bounds), centres.get(other) as Vec3, 'link')),
    exits.map(({ to }) => line(centreOf(bounds), to.position, 'path')),
  ])
  const boxes = area.zones.map((zone) => {
    const { id, source, bounds } = zone
    const [left, , top] = onMap(bounds.min)
    const [width, , depth] = minus(bounds.max, bounds.min)
    const tone = tones.get(id) ?? tones.get(source) ?? 'calm'
    const label = shortIdOf(zone)
    const size = Math.min(unit * 1.1, (1.4 * width) / label.length)
    return html`<a href="#zone-${rows.get(id) as number}"><rect class="${tone}" x="${left}" y="${top}" width="${width}" height="${depth}"><title>${id}</title></rect></a>
      <text x="${left + width / 2}" y="${top + depth / 2 + Math.min(depth / 4, 2 * unit)}" font-size="${size}">${label}</text>`
  })
  const circles = pins.map(({ index, position, severity, message }) => {
    const [x, , z] = onMap(position)
    return html`<a href="#finding-${index}"><circle class="${severity}" cx="${x}" cy="${z}" r="${unit * 0.8}"><title>${message}</title></circle><text x="${x}" y="${z}" font-size="${unit * 0.9}">${index + 1}</text></a>`
  })
  const [spanX, , spanZ] = minus(area.bounds.max, area.bounds.min)
  const navmesh = html`<image href="${ground}" x="${2 * unit}" y="${2 * unit}" width="${spanX}" height="${spanZ}" preserveAspectRatio="none"/>`
  const ways = routes
    .filter(([first]) => distanceXZ(pointBox(first), area.bounds) === 0)
    .map((route) => {
      const points = thinned(route, unit / 8).map(onMap)
      return html`<polyline points="${points.map(([x, , z]) => `${x.toFixed(2)},${z.toFixed(2)}`).join(' ')}"/>`
    })
  const [width, , depth] = onMap(max)
  return html`<svg role="img" aria-label="Map of the zones" viewBox="0 0 ${width} ${depth}">${[navmesh, links, boxes, ways, circles]}</svg>`
}

function captionOf({ zones, bounds }: MapArea, first: MapArea): string {
  const others = zones.length > 1 ? ` and ${count(zones.length - 1, 'other zone')}` : ''
  const metres = Math.round(distanceXZ(bounds, first.bounds)).toLocaleString('en')
  return `${zones[0].id}${others}: ${metres} m from the first map`
}

/** A map of the world, and a small one for each part that lies far from the rest, each at its own scale. */
export async function mapsOf(world: BakedWorld, findings: readonly Finding[], atStart: CheckContext): Promise<Markup> {
  const areas = areasOf(world)
  const [first, ...rest] = areas
  const pins = findings.map((finding, index): Pin => {
    const zone = world.zones.find(({ id, source }) => id === finding.zone || source === finding.zone)
    return { ...finding, index, position: finding.position ?? centreOf((zone ?? first).bounds) }
  })
  const nearestTo = (place: Box): MapArea =>
    areas.reduce((a, b) => (distanceXZ(place, b.bounds) < distanceXZ(place, a.bounds) ? b : a))
  const pinsByArea = groupBy(pins, ({ position }) => nearestTo(pointBox(position)))
  const linesOf = (area: MapArea): number => (area === first ? LINES.first : LINES.small)
  const frames = areas.map((area) => ({ bounds: area.bounds, pixels: linesOf(area) * PIXELS_A_LINE }))
  const grounds = await picturesOfGround(frames, atStart)
  const routes = await routesFromStart(atStart)
  const maps = areas.map((area, i) =>
    mapOf(area, { pins: pinsByArea.get(area) ?? [], ground: grounds[i], routes }, linesOf(area), world, findings),
  )
  const figures = rest.map(
    (area, i) => html`<figure>${maps[i + 1]}<figcaption>${captionOf(area, first)}</figcaption></figure>`,
  )
  return html`${maps[0]}<div class="apart">${figures}</div>`
}
