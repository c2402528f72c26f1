import type { Plugin } from '../world/api/index.ts'
import { music } from './ambience/music.ts'
import { animation } from './animation/animation.ts'
import { lights } from './lights/lights.ts'
import { paths } from './paths/paths.ts'
import { place } from './place/place.ts'

/** The features that every world has: those that come before physics in a frame, and those that come after. */
export const builtInPlugins = (options: { readonly autoplay: boolean }): Record<'first' | 'last', Plugin[]> => ({
  first: [animation(options)],
  last: [lights(), paths(), place(), music()],
})
