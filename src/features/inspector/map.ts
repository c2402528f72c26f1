import { Vector3 } from 'three'
import type { ZoneEntry } from '../../format/manifest.ts'
import { boxDistance, centreOf, grow, pointBox, union, type Vec3, widthOf } from '../../format/space.ts'
import type { World } from '../../three/create-world.ts'
import { COLOURS } from './palette.ts'

const facing = new Vector3()

/** Draws the zones around the lead from above, coloured by state, with the links of those that are occupied. */
export function drawMap(pen: CanvasRenderingContext2D, size: number, world: World): void {
  pen.clearRect(0, 0, size, size)
  const { streamer } = world
  const here = world.lead.position()
  if (!streamer || !here) return
  const { zones, manifest } = streamer.graph
  const shown = world.content.shown()
  const near = [...zones.values()].filter(
    ({ bounds }) => boxDistance(pointBox(here), bounds) <= manifest.settings.horizon,
  )
  // All of a small world, and of a large one what lies within the horizon.
  const whole = grow(union([pointBox(here), ...near.map(({ bounds }) => bounds)]), 1)
  const widest = 2 * manifest.settings.horizon
  const [span, middle] = 1.1 * widthOf(whole) < widest ? [1.1 * widthOf(whole), centreOf(whole)] : [widest, here]
  const onMap = ([x, , z]: Vec3): [number, number] => [
    ((x - middle[0]) / span + 0.5) * size,
    ((z - middle[2]) / span + 0.5) * size,
  ]
  const colourOf = ({ id }: ZoneEntry): string => {
    const state = streamer.stateOf(id)
    return COLOURS[state === 'unloaded' && shown.get(id) === 'blockout' ? 'blockout' : state]
  }
  function line(from: Vec3, to: Vec3, colour: string, dashes: number[]): void {
    pen.strokeStyle = colour
    pen.setLineDash(dashes)
    pen.stroke(new Path2D(`M${onMap(from)} L${onMap(to)}`))
    pen.setLineDash([])
  }

  Object.assign(pen, { font: '10px system-ui, sans-serif', textAlign: 'center', textBaseline: 'middle', lineWidth: 1 })
  const largestFirst = [...zones.values()].sort((a, b) => widthOf(b.bounds) - widthOf(a.bounds))
  for (const zone of largestFirst) {
    const [[left, top], [right, bottom]] = [onMap(zone.bounds.min), onMap(zone.bounds.max)]
    const rect = [left + 1, top + 1, Math.max(2, right - left - 2), Math.max(2, bottom - top - 2)] as const
    Object.assign(pen, { fillStyle: `${colourOf(zone)}44`, strokeStyle: colourOf(zone) })
    pen.fillRect(...rect)
    pen.strokeRect(...rect)
  }
  for (const { bounds, neighbours, exits = [] } of world.store
    .getState()
    .occupied.flatMap((id) => zones.get(id) ?? [])) {
    for (const next of neighbours.flatMap((id) => zones.get(id) ?? []))
      line(centreOf(bounds), centreOf(next.bounds), '#fff5', [])
    for (const { to } of exits) line(centreOf(bounds), to.position, COLOURS.queued, [4, 3])
  }
  pen.fillStyle = '#eef3f6'
  for (const { id, bounds } of largestFirst) {
    const width = ((bounds.max[0] - bounds.min[0]) / span) * size
    if (width > 28) pen.fillText(id, ...onMap(centreOf(bounds)), width - 4)
  }

  for (const { position, colour } of world.game?.spawns() ?? []) {
    pen.strokeStyle = colour
    pen.stroke(new Path2D(`M${onMap(position)} m-2,-2 l4,4 m0,-4 l-4,4`))
  }
  for (const { position } of [...streamer.observers].slice(1))
    pen.fill(new Path2D(`M${onMap(position)} m-3,0 l3,3 3,-3 -3,-3z`))
  world.host.camera().getWorldDirection(facing)
  pen.save()
  pen.translate(...onMap(here))
  pen.rotate(Math.atan2(facing.x, -facing.z))
  Object.assign(pen, { fillStyle: '#f2703c', strokeStyle: '#fff' })
  const arrow = new Path2D('M0,-7 L5,5 L0,2 L-5,5z')
  pen.fill(arrow)
  pen.stroke(arrow)
  pen.restore()
}
