// What all rides are made of: a vehicle with a route, railings, gates and signs.
import type { Node } from '@gltf-transform/core'
import type { GateProperties, RideProperties } from '../../../src/apps/demo/rides/properties.ts'
import type { Vec3 } from '../../../src/format/space.ts'
import type { Placement } from '../../art/model.ts'
import type { Spot } from '../plan.ts'
import { beam, bothSides, box, COLOURS, move, type Shapes, times } from '../shapes.ts'
import type { Site } from '../site.ts'
import type { Studio } from '../studio.ts'

/** Too high to step over, and under the camera, which would draw in at anything higher. */
export const RAIL_HEIGHT = 1.05

/** Adds a vehicle at the start of its route. Its origin is the middle of its floor. */
export function addVehicle(studio: Studio, shapes: Shapes, properties: RideProperties): Node {
  const [x, y, z, turn] = properties.route[0]
  return studio.put(`${properties.ride}-keep`, shapes, { at: [x, y, z], turn, extras: { ...properties } })
}

/** Posts and two rails, from corner to corner. */
export function railing(corners: Vec3[], colour: string, handrail = colour): Shapes {
  const raised = ([x, y, z]: Vec3, by: number): Vec3 => [x, y + by, z]
  return [
    corners.map((corner) => box([0.1, RAIL_HEIGHT, 0.1], colour, corner)),
    corners
      .slice(1)
      .map((to, i) => [
        beam(raised(corners[i], RAIL_HEIGHT), raised(to, RAIL_HEIGHT), 0.11, handrail),
        beam(raised(corners[i], 0.55), raised(to, 0.55), 0.05, colour),
      ]),
  ]
}

/** Two leaves across X, which slide apart while a ride is at one of some stops. */
export function addGate(
  studio: Studio,
  { width, colour, ...opening }: { width: number; colour: string } & Omit<GateProperties, 'slide'>,
  placement: Placement,
): void {
  const half = width / 2
  const leaf = [
    [0.15, RAIL_HEIGHT - 0.12].map((y) => box([half, 0.09, 0.07], colour, [0, y, 0])),
    times(4, (i) => box([0.06, RAIL_HEIGHT - 0.1, 0.05], colour, [((i - 1.5) * (half - 0.08)) / 3, 0.05, 0])),
  ]
  const frame = studio.add(`${opening.gate} gate`, null, placement)
  for (const side of [-1, 1]) {
    const extras = { ...opening, slide: side * half }
    studio.put(`${opening.gate} gate leaf-keep`, leaf, { at: [(side * half) / 2, 0, 0], parent: frame, extras })
  }
}

/** A board with a picture on both sides, about a metre wide. `text` is shown to whoever comes near. */
export function addSign(site: Site, spot: Spot, turn: number, picture: Shapes, text: string): void {
  const board = [
    bothSides((side) => box([0.12, 2.9, 0.16], COLOURS.beam, [side * 0.68, -0.4, 0])),
    box([1.3, 1.15, 0.08], '#2f5d7a', [0, 1.2, 0]),
    box([1.7, 0.1, 0.36], COLOURS.red, [0, 2.45, 0]),
    [0, Math.PI].map((face) => move(move(picture, [0, 1.3, 0.05]), [0, 0, 0], face)),
  ]
  site.build('Sign', board, spot, { turn, clear: 1.5, extras: { sign: text } })
}
