import { existsSync, readFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { BakeError } from '../../bake/bake-error.ts'
import { bakeWorld } from '../../bake/bake-world.ts'
import { importRules } from '../../bake/modes/bundle-rules.ts'
import { printable } from '../../bake/printable.ts'
import { boundsOfTrigger, FILES_FOLDER, MANIFEST_FILE, type Manifest } from '../../format/manifest.ts'
import { buildOf, readManifest } from '../../format/manifest-file.ts'
import { readPublished } from '../../format/pack.ts'
import { botRoutesOf } from '../../match/rules/bot-routes.ts'
import { readRulebook } from '../../match/rules/rulebook.ts'
import type { ServerWorld } from '../../match/server/room.ts'
import type { ServerOptions } from '../../match/server/start.ts'
import { Navigator } from '../../navigation/index.ts'
import { readZones } from '../../streaming/zones/whole-index.ts'
import { indexInFolder } from '../index-in-folder.ts'
import { createProgress } from '../progress-bar.ts'
import { WORLD_FOLDER } from '../site/viewer.ts'

type ServeOptions = Omit<ServerOptions, 'hosted'> & { cache?: string; modes?: string }

const NEEDS = '@colyseus/core@0.17 @colyseus/ws-transport@0.17 express'
const NEEDS_FOR_REDIS = '@colyseus/redis-presence@0.17 @colyseus/redis-driver@0.17'

/** A baked world as it is, or a source baked now. Without a `zones` folder, the modes alone. */
async function openWorld(
  source: string,
  { cache, modes }: ServeOptions,
): Promise<{ manifest: Manifest; store: string }> {
  const folder = [source, join(source, WORLD_FOLDER)].find((each) => existsSync(join(each, MANIFEST_FILE)))
  const withoutMap = source === 'zones' && !existsSync(source) && existsSync(modes ?? 'modes')
  if (folder === undefined) return bakeWorld({ source, cache, modes, withoutMap, onProgress: createProgress() })
  const path = join(folder, MANIFEST_FILE)
  try {
    return { manifest: readManifest(readFileSync(path, 'utf8'), path), store: join(folder, FILES_FOLDER) }
  } catch (error) {
    throw new BakeError((error as Error).message)
  }
}

/** It reads no file until a bot has to move. */
function botRoutesOver(navmesh: string, store: string): ServerWorld['findBotRoute'] {
  const navigator = new Navigator()
  const read = (file: string): Promise<Buffer> => readFile(join(store, file))
  navigator.open({ file: navmesh, read: (file, pack) => readPublished(read, file, pack) })
  return botRoutesOf(async () => navigator, console.error)
}

export async function serverWorldOf({ manifest, store }: { manifest: Manifest; store: string }): Promise<ServerWorld> {
  const read = (file: string): Buffer => readFileSync(join(store, file))
  const written = manifest.game ? await importRules(read(manifest.game.rules)) : { modes: [], distributors: [] }
  const zones = await readZones(indexInFolder({ manifest, store }))
  return {
    build: zones.length > 0 ? buildOf(manifest) : null,
    rulebook: readRulebook(written, manifest.game?.scenes ?? []),
    exits: zones.flatMap(({ exits = [] }) =>
      exits.map(({ volume, to }) => ({ bounds: boundsOfTrigger(volume), to: to.position })),
    ),
    findBotRoute: manifest.navmesh && zones.length > 0 ? botRoutesOver(manifest.navmesh, store) : undefined,
  }
}

export async function serve(source: string, options: ServeOptions): Promise<void> {
  function explain(error: NodeJS.ErrnoException): never {
    if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error
    throw new BakeError(
      `The server runs on Colyseus. Run \`npm install ${NEEDS}${options.redis ? ` ${NEEDS_FOR_REDIS}` : ''}\`.`,
    )
  }
  const { startServer, StartError } = await import('../../match/server/start.ts').catch(explain)
  const hosted = await serverWorldOf(await openWorld(source, options))
  const url = await startServer({ ...options, hosted }).catch((error: Error) => {
    if (error instanceof StartError) throw new BakeError(error.message)
    return explain(error)
  })
  console.log(`Serving ${printable([...hosted.rulebook.keys()].join(', '))} at ${url}`)
}
