import { Box3, Vector3 } from 'three'
import { boundsOfTrigger, type Trigger } from '../../format/manifest.ts'
import { type Box, cornersOf, type Vec3 } from '../../format/space.ts'
import type { TriggerVolume } from '../api/zones.ts'
import { enteredAfter, touches } from './plain-triggers.ts'

export const box3Of = ({ min, max }: Box): Box3 => new Box3(new Vector3(...min), new Vector3(...max))

function pointsOf(trigger: Trigger): Vector3[] {
  const numbers = 'box' in trigger ? cornersOf(trigger.box) : trigger.hull
  return Array.from({ length: numbers.length / 3 }, (_, i) => new Vector3().fromArray(numbers, i * 3))
}

export const triggerVolumeOf = (trigger: Trigger): TriggerVolume => ({
  bounds: box3Of(boundsOfTrigger(trigger)),
  corners: () => pointsOf(trigger),
  touches: (feet: Vec3) => touches(trigger, feet),
  enteredAfter: (from, to) => enteredAfter(trigger, from, to),
})
