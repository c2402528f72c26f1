import { Color, type FogExp2, type Texture, Vector3, Vector4 } from 'three'
import type { EnvironmentFeature } from '../format/environment.ts'

/**
 * How a world's materials are lit from all around, and how their light becomes a pixel. Only `features` decides
 * on programs, so the rest can change in any frame, as `scene.environment` and the renderer's tone mapping cannot.
 */
export interface Environment {
  /** All that will be used. Set it in `worldOpened`, to a new list: a later change needs new programs. */
  features: readonly EnvironmentFeature[]
  /** The two colours and the direction of a hemisphere light that is in the scene. */
  sky: Color
  ground: Color
  up: Vector3
  /** The share of that light to which the rest applies, and whose place a lightmap takes. At 0, three alone lights all. */
  fill: number
  /** How much the lamps of a studio stand out in what is mirrored, from 0 to 1. */
  studio: number
  /** A baked environment's image, how far it takes the place of the hemisphere light, and the factor on its texels. */
  map: Texture | null
  mapShare: number
  mapScale: number
  /** The shares of no tone mapping, Neutral, ACES and AgX. The renderer's own has the rest. */
  toneMappings: Vector4
  /** A fog of the scene that melts into the sky of `createSkyMaterial`, and so is not tone-mapped either. */
  fog: FogExp2 | null
}

/** One that changes nothing. */
export const createEnvironment = (): Environment => ({
  features: [],
  sky: new Color(0),
  ground: new Color(0),
  up: new Vector3(),
  fill: 0,
  studio: 0,
  map: null,
  mapShare: 0,
  mapScale: 0,
  toneMappings: new Vector4(0, 0, 0, 0),
  fog: null,
})
