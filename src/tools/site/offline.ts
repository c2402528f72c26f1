import { readFileSync } from 'node:fs'
import type { BakedWorld } from '../../bake/bake-world.ts'
import { digest } from '../../bake/file-store.ts'
import { contentOf, type OutputFile } from '../../bake/publish.ts'
import { MANIFEST_FILE } from '../../format/manifest.ts'
import { readDirectory } from '../../streaming/zones/whole-index.ts'
import { indexInFolder } from '../index-in-folder.ts'
import { PAGE, pathOfBaked, WORLD_FOLDER } from './viewer.ts'

export const SERVICE_WORKER = 'seamwalk-sw.js'

/** The service worker of a site. `viewer` is its page, with the files that belong to that. */
export async function serviceWorkerOf(viewer: readonly OutputFile[], world: BakedWorld): Promise<OutputFile> {
  const { game, site } = world.manifest
  const directory = await readDirectory(indexInFolder(world))
  // The browser fetches the first two itself, so the page cannot keep them. A walk never reads the directory, and yet
  // a later visit needs it to start in a zone.
  const ofWorld = [game?.rules ?? [], site?.icon ?? [], directory.files].flat()
  // Few visitors ask for WebGPU, and the others should not download it.
  const kept = viewer.filter(({ name }) => !/^assets\/(webgpu-|three\.nodes-)/.test(name))
  const manifest = `${WORLD_FOLDER}/${MANIFEST_FILE}`
  const files = [
    ...kept.map((file) => ({ url: file.name, revision: file.kind === 'asset' ? null : digest(contentOf(file)) })),
    { url: manifest, revision: digest(JSON.stringify(world.manifest)) },
    ...ofWorld.map((file) => ({ url: pathOfBaked(file), revision: null })),
  ]
  const contents = JSON.stringify({ page: PAGE, manifest, files })
  const script = readFileSync(new URL('../../offline-worker.js', import.meta.url), 'utf8')
  return { name: SERVICE_WORKER, kind: 'asset', text: `self.SITE = ${contents};\n${script}` }
}
