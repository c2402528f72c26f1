import rapier from '@dimforge/rapier3d-compat'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { boundsOfTrigger } from '../format/manifest.ts'
import { cornersOf, grow } from '../format/space.ts'
import { createPlainTriggers } from '../world/zones/plain-triggers.ts'
import { createPhysics } from './physics.ts'

await rapier.init()

const metres = (most) => fc.integer({ min: -most * 100, max: most * 100 }).map((value) => value / 100)
const point = (most) => fc.tuple(metres(most), metres(most), metres(most))
const box = fc.tuple(point(4), point(6)).map(([centre, size]) => {
  const corner = (sign) => centre.map((value, axis) => value + sign * (Math.abs(size[axis]) + 0.05))
  return { min: corner(-1), max: corner(1) }
})
/** A small cube keeps the hull from being flat, as the bake does. */
const hull = fc
  .tuple(point(3), fc.array(point(9), { minLength: 2, maxLength: 12 }))
  .map(([centre, points]) => [...cornersOf(grow({ min: centre, max: centre }, 0.5)), ...points.flat()])
const trigger = fc.oneof(fc.record({ box }), fc.record({ hull }))

const NUDGES = [0, 1, 2].flatMap((axis) => [-0.01, 0.01].map((by) => [0, 0, 0].with(axis, by)))

test('the plain test of a trigger agrees with Rapier’s sensor, except within a centimetre of its surface', () => {
  const physics = createPhysics(rapier)
  const [sensors, plain] = [physics.createTriggers(), createPlainTriggers()]
  const counts = { true: 0, false: 0 }
  const agree = fc.property(trigger, fc.array(point(7), { minLength: 30, maxLength: 30 }), (volume, places) => {
    const zones = [{ id: 'a', triggers: [volume], triggerBounds: boundsOfTrigger(volume) }]
    sensors.keep(zones)
    plain.keep(zones)
    const isIn = (triggers, place) => triggers.zonesAt(place).length > 0
    for (const place of places) {
      const expected = isIn(plain, place)
      const around = NUDGES.map((nudge) => place.map((value, axis) => value + nudge[axis]))
      if (around.some((nudged) => isIn(plain, nudged) !== expected)) continue
      counts[expected]++
      expect(isIn(sensors, place)).toBe(expected)
    }
  })
  fc.assert(agree, { seed: 1, numRuns: 300 })
  expect(Math.min(counts.true, counts.false)).toBeGreaterThan(500)
  physics.dispose()
})
