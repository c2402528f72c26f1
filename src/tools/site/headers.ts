import type { OutputFile } from '../../bake/publish.ts'
import { FILES_FOLDER, MANIFEST_FILE } from '../../format/manifest.ts'
import { SERVICE_WORKER } from './offline.ts'
import { PAGE, WORLD_FOLDER } from './viewer.ts'

const FOR_EVER = 'public, max-age=31536000, immutable'

const CACHE_CONTROL = {
  [`/${WORLD_FOLDER}/${FILES_FOLDER}/*`]: `${FOR_EVER}, no-transform`,
  '/assets/*': FOR_EVER,
  [`/${WORLD_FOLDER}/${MANIFEST_FILE}`]: 'no-cache',
  '/': 'no-cache',
  [`/${PAGE}`]: 'no-cache',
  [`/${SERVICE_WORKER}`]: 'no-cache',
}

/** The cache headers of a site, in the form that Netlify and Cloudflare Pages read. */
export const HEADERS: OutputFile = {
  name: '_headers',
  kind: 'default',
  text: Object.entries(CACHE_CONTROL)
    .map(([path, value]) => `${path}\n  Cache-Control: ${value}\n`)
    .join(''),
}
