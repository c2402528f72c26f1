import type { Camera } from 'three'
import type { WorldCues } from '../../world/api/index.ts'
import { prefersReducedMotion } from '../dom.ts'

/** Radians, at a strength of 1. */
const AMPLITUDE = 0.045
const STRONGEST = 3

/** A tremble that is laid over a camera's own turn, and dies away. */
export function createShake(): { start(cue: WorldCues['shake']): void; apply(camera: Camera, seconds: number): void } {
  let strength = 0
  let decayRate = 0
  let time = 0
  return {
    start({ strength: wanted, seconds = 0.4 }) {
      if (!(wanted > strength && seconds > 0) || prefersReducedMotion()) return
      strength = Math.min(wanted, STRONGEST)
      decayRate = strength / seconds
    },
    apply({ rotation }, seconds) {
      if (strength === 0) return
      time += seconds
      const wave = (speed: number): number => Math.sin(time * speed) * strength * AMPLITUDE
      rotation.set(rotation.x + wave(71), rotation.y + wave(53), rotation.z + wave(43) / 2)
      strength = Math.max(0, strength - decayRate * seconds)
    },
  }
}
