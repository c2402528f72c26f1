import type { Plugin } from '../../world/api/world-api.ts'
import type { AssembledWorld } from '../../world/create-world.ts'
import { openPanel } from './panel.ts'

/** Shows a live map of the zones, why each is loaded, memory and frame times, for as long as the plugin is there. */
export const inspector = (): Plugin => ({ setup: (context: AssembledWorld) => ({ dispose: openPanel(context) }) })
