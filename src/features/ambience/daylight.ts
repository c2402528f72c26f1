import { Color, MathUtils, Vector3 } from 'three'

/** The sky at one time of day. Colours are linear, and those of lights include their intensity. */
export interface Daylight {
  /** Towards the sun, or at night the moon. */
  toSun: Vector3
  sun: Color
  /** The light that comes from all of the sky. */
  skylight: Color
  zenith: Color
  horizon: Color
}

/** By the sine of the sun's height. */
const LOOKS = (
  [
    [-0.2, '#8ea6e6', 0.55, '#4a5f9e', 1.1, '#0a1330', '#22345e'],
    [-0.02, '#ff8a4d', 0, '#8d8fc4', 1.5, '#35427f', '#e9906f'],
    [0.12, '#ffab63', 2.6, '#c3c2e6', 1.75, '#5a83c9', '#f7c9a0'],
    [0.35, '#ffe0b3', 2.5, '#cfdcf8', 1.8, '#4f92dc', '#dbe2de'],
    [0.7, '#fff3df', 2.3, '#d6e5ff', 1.8, '#4a90dc', '#bfdaec'],
  ] as const
).map(([height, sun, sunPower, skylight, skyPower, zenith, horizon]) => ({
  height,
  sun: new Color(sun).multiplyScalar(sunPower),
  skylight: new Color(skylight).multiplyScalar(skyPower),
  zenith: new Color(zenith),
  horizon: new Color(horizon),
}))

/** How far the sun's path leans from overhead, towards +Z. */
const LEAN = 0.55

export const createDaylight = (): Daylight => ({
  toSun: new Vector3(),
  sun: new Color(),
  skylight: new Color(),
  zenith: new Color(),
  horizon: new Color(),
})

/** The sun rises at 6 in +X, and sets at 18 in -X. */
export function daylightAt(hour: number, into: Daylight): Daylight {
  const angle = ((hour - 6) / 12) * Math.PI
  const { toSun } = into
  const height = Math.sin(angle) * Math.cos(LEAN)
  toSun.set(Math.cos(angle), height, Math.sin(angle) * Math.sin(LEAN))
  // The moon stands opposite. It takes over at the moment when neither shines.
  if (height < LOOKS[1].height) toSun.negate()
  const low = LOOKS.findLast((look) => look.height <= height) ?? LOOKS[0]
  const high = LOOKS.find((look) => look.height > height) ?? low
  const share = MathUtils.inverseLerp(low.height, high.height, height)
  for (const key of ['sun', 'skylight', 'zenith', 'horizon'] as const) into[key].lerpColors(low[key], high[key], share)
  return into
}
