import { fileURLToPath } from 'node:url'

/** The viewer, as it was built with the package. */
export const VIEWER: string = fileURLToPath(new URL('../../viewer', import.meta.url))
/** Where, beside its page, the viewer looks for the baked world. */
export const WORLD_FOLDER = 'world'
