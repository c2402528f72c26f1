import { Color } from 'three'
import { type Ambience, type Probe, TONE_MAPPINGS, type ToneMappingName } from '../../world/api/index.ts'
import type { Share } from './ambience-blend.ts'

/** An ambience as numbers, so that any two can be mixed. */
export type Lighting = Record<
  'clock' | 'fog' | 'tint' | 'sky' | 'bounce' | 'sun' | 'ambient' | 'kind' | 'exposure' | 'toneMappings',
  number[]
>

/** Open sky over dull ground. */
const OPEN: Probe = {
  sky: [1.772, 1.535, 0, 0],
  bounce: [0.39, 0.33, 0.24, -0.34, -0.29, -0.21, 0, 0, 0, 0, 0, 0],
  sun: 1,
}
const CLOSED: Probe = { sky: OPEN.sky.map(() => 0), bounce: OPEN.bounce.map(() => 0), sun: 0 }
/**
 * The light of a zone with no ambience, as spherical harmonics. Under a roof it is about as bright as three's
 * RoomEnvironment. In the open, a weak sun adds shadows.
 */
const STUDIO = { harmonics: [3.55, 1.45, 1.35, 0.2].flatMap((value) => [value, value, value]), sun: 0.8 }
/** The share of the studio's light that is left beside a file's own lights. */
const BESIDE_OWN_LIGHTS = 0.4
const DEFAULTS = { time: 10, distance: 2400 }

const colour = new Color()

/** Where the light comes from: an environment image, daylight, or else the studio. `kind` has the shares of fill and of studio. */
function sourcesOf(ambience: Ambience): Pick<Lighting, 'ambient' | 'kind'> & { probe: Probe } {
  const { environment, time, fog, probe = OPEN, ownLights = [] } = ambience
  if (environment) {
    const sun = time === undefined ? 0 : probe.sun
    return { probe: { ...CLOSED, sun }, ambient: [...environment.harmonics], kind: [1, 0] }
  }
  if (ambience.probe || fog || time !== undefined) return { probe, ambient: [...CLOSED.bounce], kind: [0, 0] }
  const share = ownLights.some((kind) => kind !== 'lightmap') ? BESIDE_OWN_LIGHTS : 1
  const sun = ownLights.some((kind) => kind !== 'lamp') ? 0 : STUDIO.sun
  return { probe: { ...CLOSED, sun }, ambient: STUDIO.harmonics.map((value) => value * share), kind: [1, 1] }
}

function lightingOf(ambience: Ambience, defaultToneMapping?: ToneMappingName): Lighting {
  const { time = DEFAULTS.time, fog, exposure = 1, toneMapping = defaultToneMapping } = ambience
  const { probe, ambient, kind } = sourcesOf(ambience)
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
    ambient,
    kind,
    exposure: [Math.log(exposure)],
    toneMappings: TONE_MAPPINGS.map((name) => Number(name === toneMapping)),
  }
}

export const createLighting = (): Lighting => lightingOf({})

export const hourOf = ({ clock: [x, y] }: Lighting): number => ((Math.atan2(y, x) / Math.PI) * 12 + 24) % 24

/** Moves `lighting` a `step` of the way to that of a place. Returns how far it still was. */
export function approach(
  lighting: Lighting,
  shares: readonly Share[],
  step: number,
  toneMapping?: ToneMappingName,
): number {
  if (shares.length === 0) return 0
  const parts = shares.map(({ ambience, share }) => ({ share, lighting: lightingOf(ambience, toneMapping) }))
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
