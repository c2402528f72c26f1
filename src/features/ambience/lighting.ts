import { Color } from 'three'
import type { Probe } from '../../world/api/index.ts'
import type { Share } from './ambience-blend.ts'

/** An ambience as numbers, so that any two can be mixed. */
export type Lighting = Record<'clock' | 'fog' | 'tint' | 'sky' | 'bounce' | 'sun', number[]>

/** Open sky over dull ground. */
const OPEN: Probe = {
  sky: [1.772, 1.535, 0, 0],
  bounce: [0.39, 0.33, 0.24, -0.34, -0.29, -0.21, 0, 0, 0, 0, 0, 0],
  sun: 1,
}
const DEFAULTS = { time: 10, distance: 2400 }

const colour = new Color()

function lightingOf({ time = DEFAULTS.time, fog, probe = OPEN }: Share['ambience']): Lighting {
  const angle = (time / 12) * Math.PI
  return {
    // As a hand of a clock, so that 23 and 1 mix to midnight.
    clock: [Math.cos(angle), Math.sin(angle)],
    // As a logarithm, or a little thick fog would outweigh a lot of thin.
    fog: [Math.log(fog?.distance ?? DEFAULTS.distance)],
    // A colour, weighted by how far it replaces that of the horizon.
    tint: fog?.color ? [...colour.set(fog.color).toArray(), 1] : [0, 0, 0, 0],
    sky: [...probe.sky],
    bounce: [...probe.bounce],
    sun: [probe.sun],
  }
}

export const createLighting = (): Lighting => lightingOf({})

export const hourOf = ({ clock: [x, y] }: Lighting): number => ((Math.atan2(y, x) / Math.PI) * 12 + 24) % 24

/** Moves `lighting` a `step` of the way to that of a place. Returns how far it still was. */
export function approach(lighting: Lighting, shares: readonly Share[], step: number): number {
  if (shares.length === 0) return 0
  const parts = shares.map(({ ambience, share }) => ({ share, lighting: lightingOf(ambience) }))
  let farthest = 0
  for (const key of Object.keys(lighting) as (keyof Lighting)[]) {
    for (const [i, value] of lighting[key].entries()) {
      const away = parts.reduce((sum, part) => sum + part.share * part.lighting[key][i], 0) - value
      farthest = Math.max(farthest, Math.abs(away))
      lighting[key][i] += away * step
    }
  }
  return farthest
}
