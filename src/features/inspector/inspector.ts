import type { FeatureContext } from '../../world/feature.ts'
import type { Plugin } from '../../world/api/hooks.ts'
import { openPanel } from './panel.ts'

/** Shows a live map of the zones, why each is loaded, memory and frame times, for as long as the plugin is there. */
export const inspector = (): Plugin => ({ setup: (context: FeatureContext) => ({ dispose: openPanel(context) }) })
