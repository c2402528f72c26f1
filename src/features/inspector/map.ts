import { Box3, Vector3 } from 'three'
import type { PluginContext, Vec3, ZoneInfo, Zones } from '../../world/api/index.ts'
import { drawLabels, type Label, type Rect } from './map-labels.ts'
import { COLOURS } from './palette.ts'
import { shortNameOf } from './zone-list.ts'

/** A canvas that shows the world from above. */
interface MapCanvas {
  pen: CanvasRenderingContext2D
  toPixels(position: Vec3): [number, number]
}

const widthOf = ({ min, max }: Box3): number => Math.max(max.x - min.x, max.z - min.z)
const centreOf = (box: Box3): Vec3 => box.getCenter(new Vector3()).toArray()

/** Shows all of a small world, and of a large one what lies within the horizon. */
function projectionAround(here: Vec3, zones: Zones, horizon: number, size: number): MapCanvas['toPixels'] {
  const point = new Vector3(...here)
  const whole = new Box3().expandByPoint(point)
  for (const { bounds } of zones.known()) if (bounds.distanceToPoint(point) <= horizon) whole.union(bounds)
  const metres = Math.min(1.1 * widthOf(whole.expandByScalar(1)), 2 * horizon)
  const middle = metres < 2 * horizon ? centreOf(whole) : here
  return ([x, , z]) => [((x - middle[0]) / metres + 0.5) * size, ((z - middle[2]) / metres + 0.5) * size]
}

function rectOf({ toPixels }: MapCanvas, { bounds }: ZoneInfo): Rect {
  const [left, top] = toPixels(bounds.min.toArray())
  const [right, bottom] = toPixels(bounds.max.toArray())
  return { left, top, right, bottom }
}

function drawZone(map: MapCanvas, zone: ZoneInfo, colour: string): void {
  const { pen } = map
  const { left, top, right, bottom } = rectOf(map, zone)
  const rect = [left + 1, top + 1, Math.max(2, right - left - 2), Math.max(2, bottom - top - 2)] as const
  pen.fillStyle = `${colour}44`
  pen.strokeStyle = colour
  pen.fillRect(...rect)
  pen.strokeRect(...rect)
}

const labelOf = (map: MapCanvas, zone: ZoneInfo): Label => ({ text: shortNameOf(zone), area: rectOf(map, zone) })

function drawLinks({ pen, toPixels }: MapCanvas, { bounds, neighbours, exits }: ZoneInfo, zones: Zones): void {
  const drawLineTo = (to: Vec3): void => pen.stroke(new Path2D(`M${toPixels(centreOf(bounds))} L${toPixels(to)}`))
  pen.strokeStyle = '#fff5'
  for (const neighbour of neighbours.flatMap((id) => zones.get(id) ?? [])) drawLineTo(centreOf(neighbour.bounds))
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
export function drawMap(pen: CanvasRenderingContext2D, size: number, context: PluginContext): void {
  const { world, host, diagnostics } = context
  const { zones } = world
  pen.clearRect(0, 0, size, size)
  const info = world.info()
  const here = world.position()
  if (!info || !here) return
  const map: MapCanvas = { pen, toPixels: projectionAround(here, zones, info.horizon, size) }
  const blockouts = diagnostics.blockouts()
  const largestFirst = zones.known().toSorted((a, b) => widthOf(b.bounds) - widthOf(a.bounds))

  for (const zone of largestFirst) {
    const state = zones.stateOf(zone.id)
    drawZone(map, zone, COLOURS[state === 'unloaded' && blockouts.has(zone.id) ? 'blockout' : state])
  }
  const occupied = world.store.getState().occupied.flatMap((id) => zones.get(id) ?? [])
  for (const zone of occupied) drawLinks(map, zone, zones)
  pen.fillStyle = '#eef3f6'
  const labels = [...new Set([...occupied, ...largestFirst])].map((zone) => labelOf(map, zone))
  drawLabels(pen, size, labels)
  for (const { position, colour } of world.game()?.spawns() ?? []) {
    pen.strokeStyle = colour
    pen.stroke(new Path2D(`M${map.toPixels(position)} m-2,-2 l4,4 m0,-4 l-4,4`))
  }
  for (const position of diagnostics.observers().slice(1)) {
    pen.fill(new Path2D(`M${map.toPixels(position)} m-3,0 l3,3 3,-3 -3,-3z`))
  }
  drawArrow(map, here, host.camera().getWorldDirection(new Vector3()))
}
