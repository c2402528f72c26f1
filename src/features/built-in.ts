import type { Navigation, Plugin } from '../world/api/index.ts'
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

/** For a world whose app has no navigation of its own. Nothing of it is downloaded until this is called. */
export const downloadNavigation = async (): Promise<Plugin & Navigation> =>
  (await import('./navigation/navigation.ts')).navigation()
