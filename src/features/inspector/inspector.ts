import type { FeatureContext } from '../../three/feature.ts'
import type { Plugin } from '../../three/plugin.ts'
import { openPanel } from './panel.ts'

/** Shows a live map of the zones, why each is loaded, memory and frame times, for as long as the plugin is there. */
export const inspector = (): Plugin => ({ setup: (context: FeatureContext) => ({ dispose: openPanel(context) }) })
