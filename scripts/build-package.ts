// Writes dist/: the library unbundled, each worker as one file, the viewer, `init`'s app, and world.json's schema.
import { execFileSync } from 'node:child_process'
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join, resolve } from 'node:path'
import { inflateSync } from 'node:zlib'
import react from '@vitejs/plugin-react'
import { build, normalizePath, type Plugin } from 'vite'
import { worldJsonSchema } from '../src/bake/settings.ts'
import { preloadTagsOf } from '../src/tools/vite/preload-tags.ts'
import { writeStarterZones } from './starter-zones.ts'
import { withoutUnusedMethods } from './unused-methods.ts'
import { compressTightly } from './zopfli.ts'

/** A world brings its own Basis transcoder. Left alone, a library build would inline three's, half a megabyte of it. */
const withoutTranscoder: Plugin = {
  name: 'without-transcoder',
  enforce: 'pre',
  transform: (code, id) =>
    /(KTX2|DRACO)Loader\.js$/.test(id) ? code.replace(/new URL\( ('[^']+'), import\.meta\.url \)/g, '$1') : undefined,
}

/** Changes one passage of a dependency's file. */
const replaceIn = (file: string, passage: string, replacement: string): Plugin => ({
  name: `replace-in-${file}`,
  enforce: 'pre',
  transform(code, id) {
    if (!id.endsWith(file)) return undefined
    if (!code.includes(passage)) throw new Error(`${file} no longer has "${passage}".`)
    return code.replace(passage, replacement)
  },
})

/** A bake takes only Basis Universal KTX2. The loader's way for other kinds has a Zstandard decoder of 30 kB, gzipped. */
const withoutRawKtx2 = replaceIn(
  'KTX2Loader.js',
  'return createRawTexture( container )',
  "throw new Error('A KTX2 image is not Basis Universal.')",
)

/** meshopt's decoder comes twice, with SIMD and without. The plain one runs everywhere, and is still faster than inflating. */
const withoutSimdMeshopt = replaceIn(
  'meshopt_decoder.module.js',
  'WebAssembly.validate(detector) ? unpack(wasm_simd) : unpack(wasm_base)',
  'unpack(wasm_base)',
)

/** Makes a module of the decoder that three ships. Its script is a plain one, with a branch for Node that is never taken. */
const dracoModule: Plugin = {
  name: 'draco',
  resolveId: (id) => (id === 'virtual:draco' ? `\0${id}` : undefined),
  async load(id) {
    if (id !== '\0virtual:draco') return
    const read = (name: string): Buffer =>
      readFileSync(createRequire(import.meta.url).resolve(`three/examples/jsm/libs/draco/gltf/${name}`))
    const script = String(read('draco_wasm_wrapper.js')).replace(
      /require\("\w+"\)|typeof (exports|define)/g,
      'undefined',
    )
    const wasm = (await compressTightly(read('draco_decoder.wasm'), 'gzip')).toString('base64')
    return `${script}\nexport const createDecoderModule = DracoDecoderModule, gzippedWasm = '${wasm}'`
  },
}

/** The worker hands the image decoders their WebAssembly. Left alone, a bundler would follow their own URLs to it. */
const withoutDecoderUrls: Plugin = {
  name: 'without-decoder-urls',
  enforce: 'pre',
  transform(code, id) {
    if (!id.includes('/@jsquash/')) return undefined
    return code
      .replace(/new URL\(("[^"]+"),import\.meta\.url\)\.href/, '$1')
      .replace(/import\.meta\.url(="[^"]+")?/g, '""')
  },
}

/** The viewer's page has the tags that the Vite plugin gives an app's. */
function viewerPreload(): Plugin {
  const [script, main] = ['preload.ts', 'main.tsx'].map((name) => normalizePath(resolve('src/apps/viewer', name)))
  const world = new Set([main])
  return {
    name: 'viewer-preload',
    buildStart() {
      this.emitFile({ type: 'chunk', id: script })
    },
    transformIndexHtml: { order: 'post', handler: (html, context) => preloadTagsOf(html, context, { script, world }) },
  }
}

/** Adds the script that speaks up when the page is opened from disk. Vite bundles only modules. */
function viewerFromDisk(): Plugin {
  const name = 'from-disk.js'
  return {
    name: 'viewer-from-disk',
    buildStart() {
      this.emitFile({ type: 'asset', name, source: readFileSync(join('src/apps/viewer', name)) })
    },
    transformIndexHtml: {
      order: 'post',
      handler(_, { bundle = {} }) {
        const script = Object.values(bundle).find((each) => each.type === 'asset' && each.names.includes(name))
        return [{ tag: 'script', attrs: { async: true, src: `./${script?.fileName}` }, injectTo: 'body' }]
      },
    },
  }
}

/** These modules read a package's file, which a browser cannot. So each is replaced by the string that it exports. */
async function inlineImageDecoders(): Promise<void> {
  for (const format of ['jpeg', 'webp', 'avif']) {
    const { default: base64 } = await import(`../src/decode/wasm/${format}-decoder.ts`)
    const stream = Buffer.from(base64, 'base64')
    // Nearly every world has a JPEG.
    const packed = format === 'jpeg' ? await compressTightly(inflateSync(stream), 'zlib') : stream
    writeFileSync(`dist/decode/wasm/${format}-decoder.js`, `export default '${packed.toString('base64')}'\n`)
  }
}

async function buildWorker(...plugins: Plugin[]): Promise<void> {
  await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    plugins: [withoutTranscoder, withoutRawKtx2, withoutSimdMeshopt, withoutDecoderUrls, dracoModule, ...plugins],
    build: {
      emptyOutDir: false,
      lib: { entry: 'workers/decode.ts', formats: ['es'], fileName: () => 'decode-worker.js' },
      rolldownOptions: { output: { minify: true } },
    },
  })
}

async function buildServiceWorker(): Promise<void> {
  await build({
    configFile: false,
    logLevel: 'warn',
    publicDir: false,
    define: { 'process.env.NODE_ENV': '"production"' },
    build: {
      emptyOutDir: false,
      lib: { entry: 'workers/offline.ts', formats: ['iife'], name: 'offline', fileName: () => 'offline-worker.js' },
    },
  })
}

rmSync('dist', { recursive: true, force: true })
const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'))
execFileSync(process.execPath, [join(typescript, 'bin/tsc'), '-p', 'tsconfig.build.json'], { stdio: 'inherit' })
await inlineImageDecoders()

await buildWorker()
await buildWorker(withoutUnusedMethods(readFileSync('dist/decode-worker.js', 'utf8')))
await buildServiceWorker()
await build({
  configFile: false,
  logLevel: 'warn',
  root: 'src/apps/viewer',
  base: './',
  publicDir: resolve('public'),
  plugins: [react(), viewerPreload(), viewerFromDisk()],
  build: { outDir: resolve('dist/viewer'), emptyOutDir: true, chunkSizeWarningLimit: 4000 },
})
cpSync('examples/minimal', 'dist/template', { recursive: true })
await writeStarterZones('dist/template/zones')
// Last, since its time tells scripts/prepare.js when a build last finished.
writeFileSync('dist/world.schema.json', `${JSON.stringify(worldJsonSchema(), null, 2)}\n`)
