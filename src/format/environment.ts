/** The tone mappings that a zone can have. */
export const TONE_MAPPINGS = ['none', 'neutral', 'aces', 'agx'] as const

export type ToneMappingName = (typeof TONE_MAPPINGS)[number]

/** What some zone of a world is lit or tone-mapped by: the studio, an environment's map, or a tone mapping of its own. */
export type EnvironmentFeature = 'studio' | 'map' | ToneMappingName

/**
 * An environment's file holds so many equirectangular images, one under another, with up at the top. All are equally
 * wide. The first is half as high as that, and each next one half as high again. Level `n` is blurred for a roughness of
 * `(n / (levels - 1))²`, so the last is the diffuse light. A texel's light is its colour divided by its alpha.
 */
export const ENVIRONMENT_MAP = { levels: 6, width: 512 }

/** An environment image, as the bake has prepared it. */
export interface BakedEnvironment {
  /** A baked file. */
  file: string
  /** What the light of each texel is multiplied by. */
  scale: number
  /** Its light as spherical harmonics of the first two bands, in RGB triples. */
  harmonics: number[]
}
