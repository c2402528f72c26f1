import { fileURLToPath } from 'node:url'
import { FILES_FOLDER } from '../../format/manifest.ts'

/** The viewer, as it was built with the package. */
export const VIEWER: string = fileURLToPath(new URL('../../viewer', import.meta.url))
export const PAGE = 'index.html'
/** Where, beside its page, the viewer looks for the baked world. */
export const WORLD_FOLDER = 'world'

/** From the page. */
export const pathOfBaked = (file: string): string => `${WORLD_FOLDER}/${FILES_FOLDER}/${file}`
