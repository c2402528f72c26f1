import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, posix, relative, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Plugin, ResolvedConfig } from 'vite'
import { BakeError } from '../../bake/bake-error.ts'
import { type BakedWorld, type BakeOptions, bakeWorld } from '../../bake/bake-world.ts'
import { DEFAULT_CACHE } from '../../bake/cache.ts'
import { modesBeside } from '../../bake/modes/find-modes.ts'
import { contentOf, type OutputFile, outputOf, writeBakedFiles } from '../../bake/publish.ts'
import { summarise } from '../../bake/summary.ts'
import { MANIFEST_FILE } from '../../format/manifest.ts'
import { LiveWorld } from '../dev-server/live-world.ts'
import { describeFolder } from '../host-limits.ts'
import { createProgress } from '../progress-bar.ts'
import { checkModelsInOutDir, createOutDirLock, outDirsOf, refuseLoss } from './out-dir.ts'
import { allowsSeveralScripts, preloadTagsOf } from './preload-tags.ts'
import { writeZoneTypes } from './zone-types.ts'

export interface SeamwalkOptions {
  /** The folder of glTF files, or one file, relative to Vite's root. Default: `zones`. */
  zones?: string
  /** The folder of game modes, relative to Vite's root. Default: `modes` beside a folder that is called `zones`. */
  modes?: string
  /** The folder of the site that the baked world is served from. Default: `world`. */
  path?: string
  /** Where the zone ids' types go, or false. Default: `seamwalk-env.d.ts`, in `src` if there is one. */
  types?: string | false
  /** False keeps built pages from asking for the world's start, the worker and Rapier before the app does. */
  preload?: boolean
}

const VIRTUAL = 'virtual:seamwalk'
const RESOLVED = `\0${VIRTUAL}`
const PRELOAD = `${RESOLVED}/preload`
const PRELOAD_CODE = `
import source from '${VIRTUAL}'
import { preloadWorld } from ${JSON.stringify(fileURLToPath(new URL('../../world/load/preload', import.meta.url)))}
preloadWorld(source)`
/** Each must be one copy, shared by the app and Seamwalk. Only three is always there. */
const PEERS = ['three', 'react', '@react-three/fiber', '@react-three/rapier']

/** What the library imports of three besides its core. Found only later, it would have Vite reload the page. */
const ADDONS = ['three/addons/math/ConvexHull.js', 'three/webgpu', 'three/tsl']

function isInstalledIn(root: string, specifier: string): boolean {
  const name = ADDONS.includes(specifier) ? 'three' : specifier
  const folders = createRequire(resolve(root, 'package.json')).resolve.paths(name) ?? []
  return folders.some((folder) => existsSync(resolve(folder, name)))
}

/** The cache lies in the nearest package, as Vite's own does, so that apps which show the same zones bake them once. */
function packageFolderOf(folder: string): string | undefined {
  if (existsSync(resolve(folder, 'package.json'))) return folder
  return dirname(folder) === folder ? undefined : packageFolderOf(dirname(folder))
}

function withoutStack(error: unknown): never {
  throw error instanceof BakeError ? Object.assign(error, { stack: error.message }) : error
}

/** Bakes `zones/`, serves it with live updates in development, and emits it in a build. */
export function seamwalk(options: SeamwalkOptions = {}): Plugin {
  const { zones = 'zones', modes, path = 'world', types, preload = true } = options
  const folder = path.replace(/^\.?\/|\/$/g, '')
  const manifest = posix.join(folder, MANIFEST_FILE)
  let config: ResolvedConfig
  let live: LiveWorld | undefined
  let manifestRef = ''
  /** The bundler would hold all of them in memory, so they are copied after it has written the rest. */
  let bakedFiles: OutputFile[] = []
  const importers = new Set<string>()
  const outDirLock = createOutDirLock(manifest)

  const log = (line: string): void =>
    config.logger[/^(error|warning):/.test(line) ? 'warn' : 'info'](`[seamwalk] ${line}`)
  const bakeOptions = (): BakeOptions => ({
    source: relative(process.cwd(), resolve(config.root, zones)) || '.',
    modes: modes && relative(process.cwd(), resolve(config.root, modes)),
    cache: resolve(packageFolderOf(config.root) ?? config.root, DEFAULT_CACHE),
    skip: outDirsOf(config),
    onProgress: createProgress(),
  })
  function onBaked(world: BakedWorld): void {
    const home = existsSync(resolve(config.root, 'src')) ? 'src' : '.'
    if (types !== false) writeZoneTypes(resolve(config.root, types ?? `${home}/seamwalk-env.d.ts`), world)
  }
  async function bakeForBuild(): Promise<BakedWorld> {
    const baking = bakeOptions()
    for (const line of await checkModelsInOutDir(baking.source, manifest, config)) log(line)
    const world = await bakeWorld(baking)
    const folders = [baking.source, baking.modes ?? modesBeside(baking.source) ?? []].flat()
    refuseLoss({ folders, inputs: world.inputs }, manifest, config)
    onBaked(world)
    return world
  }

  return {
    name: 'seamwalk',
    // Pre-bundling would move the library away from its worker.
    config: ({ root = '.' }) => ({
      optimizeDeps: {
        exclude: ['seamwalk'],
        include: [...PEERS, ...ADDONS, '@colyseus/sdk'].filter((name) => isInstalledIn(root, name)),
      },
      resolve: { dedupe: PEERS },
    }),
    configResolved(resolved) {
      config = resolved
    },
    configureServer(server) {
      live = new LiveWorld({ ...bakeOptions(), log, onBaked })
      server.middlewares.use(`${config.base}${folder}`, live.handle)
    },
    async buildStart() {
      if (config.command !== 'build') return
      const world = await bakeForBuild().catch(withoutStack)
      summarise(world).forEach(log)
      if (this.meta.watchMode) for (const input of new Set(world.inputs)) this.addWatchFile(input)
      const output = outputOf(world, folder)
      bakedFiles = config.build.write ? output.slice(0, -1) : []
      for (const file of output.slice(bakedFiles.length)) {
        // The manifest is the last.
        manifestRef = this.emitFile({ type: 'asset', fileName: file.name, source: contentOf(file) })
      }
    },
    resolveId(id, importer) {
      if (id !== VIRTUAL) return id === PRELOAD ? id : undefined
      if (importer) importers.add(importer)
      return RESOLVED
    },
    load(id) {
      if (id === PRELOAD) return PRELOAD_CODE
      if (id !== RESOLVED) return
      const buildsPages = config.command === 'build' && [...this.getModuleIds()].some((each) => each.endsWith('.html'))
      if (preload && buildsPages && allowsSeveralScripts(config)) {
        this.emitFile({ type: 'chunk', id: PRELOAD, name: 'preload' })
      }
      const served = JSON.stringify(`${config.base}${folder}/${MANIFEST_FILE}`)
      return `export default ${config.command === 'build' ? `import.meta.ROLLUP_FILE_URL_${manifestRef}` : served}`
    },
    transformIndexHtml: {
      order: 'post',
      handler: (html, context) => preloadTagsOf(html, context, { script: PRELOAD, world: importers }),
    },
    buildEnd: (error) => (error ? undefined : outDirLock.take(config)),
    renderError: outDirLock.release,
    writeBundle: {
      order: 'pre',
      // Other plugins may look at the finished folder.
      sequential: true,
      async handler({ dir }, bundle) {
        // A build for a server emits no assets.
        const files = manifest in bundle ? bakedFiles : []
        const out = resolve(config.root, dir ?? config.build.outDir)
        try {
          await writeBakedFiles(files, out, createProgress()).catch(withoutStack)
          if (manifest in bundle) log(await describeFolder(out))
        } finally {
          await outDirLock.release()
        }
      },
    },
    async closeBundle() {
      await outDirLock.release()
      await live?.dispose()
    },
  }
}
