import { Vector3 } from 'three'
import { shortIdOf } from '../../format/labels.ts'
import type { ZoneEntry } from '../../format/manifest.ts'
import { boxDistance, centreOf, grow, pointBox, union, type Vec3, widthOf } from '../../format/space.ts'
import { entriesOf, type ZoneGraph } from '../../streaming/zones/zone-graph.ts'
import type { AssembledWorld } from '../../world/create-world.ts'
import { drawLabels, type Label } from './map-labels.ts'
import { COLOURS } from './palette.ts'

type Parts = Pick<AssembledWorld, 'host' | 'store' | 'travel' | 'observers' | 'match'>

/** A canvas that shows the world from above. */
interface MapCanvas {
  pen: CanvasRenderingContext2D
  toPixels(position: Vec3): [number, number]
}

/** Shows all of a small world, and of a large one what lies within the horizon. */
function projectionAround(here: Vec3, { zones, manifest }: ZoneGraph, size: number): MapCanvas['toPixels'] {
  const { horizon } = manifest.settings
  const near = [...zones.values()].filter(({ bounds }) => boxDistance(pointBox(here), bounds) <= horizon)
  const whole = grow(union([pointBox(here), ...near.map(({ bounds }) => bounds)]), 1)
  const metres = Math.min(1.1 * widthOf(whole), 2 * horizon)
  const middle = metres < 2 * horizon ? centreOf(whole) : here
  return ([x, , z]) => [((x - middle[0]) / metres + 0.5) * size, ((z - middle[2]) / metres + 0.5) * size]
}

function drawZone({ pen, toPixels }: MapCanvas, { bounds }: ZoneEntry, colour: string): void {
  const [left, top] = toPixels(bounds.min)
  const [right, bottom] = toPixels(bounds.max)
  const rect = [left + 1, top + 1, Math.max(2, right - left - 2), Math.max(2, bottom - top - 2)] as const
  pen.fillStyle = `${colour}44`
  pen.strokeStyle = colour
  pen.fillRect(...rect)
  pen.strokeRect(...rect)
}

function labelOf({ toPixels }: MapCanvas, zone: ZoneEntry): Label {
  const [left, top] = toPixels(zone.bounds.min)
  const [right, bottom] = toPixels(zone.bounds.max)
  return { text: shortIdOf(zone), area: { left, top, right, bottom } }
}

function drawLinks(
  { pen, toPixels }: MapCanvas,
  { bounds, neighbours, exits = [] }: ZoneEntry,
  graph: ZoneGraph,
): void {
  const drawLineTo = (to: Vec3): void => pen.stroke(new Path2D(`M${toPixels(centreOf(bounds))} L${toPixels(to)}`))
  pen.strokeStyle = '#fff5'
  for (const neighbour of entriesOf(graph.zones, neighbours)) drawLineTo(centreOf(neighbour.bounds))
  pen.strokeStyle = COLOURS.queued
  pen.setLineDash([4, 3])
  for (const { to } of exits) drawLineTo(to.position)
  pen.setLineDash([])
}

function drawArrow({ pen, toPixels }: MapCanvas, position: Vec3, direction: Vector3): void {
  const arrow = new Path2D('M0,-7 L5,5 L0,2 L-5,5z')
  pen.save()
  pen.translate(...toPixels(position))
  pen.rotate(Math.atan2(direction.x, -direction.z))
  pen.fillStyle = '#f2703c'
  pen.strokeStyle = '#fff'
  pen.fill(arrow)
  pen.stroke(arrow)
  pen.restore()
}

/** Draws the zones around the primary observer, coloured by state, with the links of those that are occupied. */
export function drawMap(
  pen: CanvasRenderingContext2D,
  size: number,
  { host, store, travel, observers, match }: Parts,
): void {
  pen.clearRect(0, 0, size, size)
  const { streamer } = travel.current
  const here = observers.primaryBody.position()
  if (!streamer || !here) return
  const { graph } = streamer
  const map: MapCanvas = { pen, toPixels: projectionAround(here, graph, size) }
  const shown = travel.current.shown()
  const largestFirst = [...graph.zones.values()].sort((a, b) => widthOf(b.bounds) - widthOf(a.bounds))

  for (const zone of largestFirst) {
    const state = streamer.stateOf(zone.id)
    drawZone(map, zone, COLOURS[state === 'unloaded' && shown.get(zone.id) === 'blockout' ? 'blockout' : state])
  }
  const occupied = entriesOf(graph.zones, store.getState().occupied)
  for (const zone of occupied) drawLinks(map, zone, graph)
  pen.fillStyle = '#eef3f6'
  const labels = [...new Set([...occupied, ...largestFirst])].map((zone) => labelOf(map, zone))
  drawLabels(pen, size, labels)
  for (const { position, colour } of match.getState().handle?.spawns() ?? []) {
    pen.strokeStyle = colour
    pen.stroke(new Path2D(`M${map.toPixels(position)} m-2,-2 l4,4 m0,-4 l-4,4`))
  }
  for (const { position } of streamer.observers.slice(1)) {
    pen.fill(new Path2D(`M${map.toPixels(position)} m-3,0 l3,3 3,-3 -3,-3z`))
  }
  drawArrow(map, here, host.camera().getWorldDirection(new Vector3()))
}
