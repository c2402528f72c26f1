import { RENDERER } from '../../chosen-renderer.ts'
import { createWater } from './glsl/water.ts'
import { wind } from './glsl/wind.ts'

const glsl = { createWater, wind }

/** The island's own shaders, in the language of its renderer. */
export const shaders: Promise<typeof glsl> =
  RENDERER === 'webgpu' ? import('./tsl/webgpu-shaders.ts') : Promise.resolve(glsl)
