// Writes dist/: the library unbundled, the worker as one file, the viewer, `init`'s app, and world.json's schema.
import { execFileSync } from 'node:child_process'
import { cpSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join, resolve } from 'node:path'
import react from '@vitejs/plugin-react'
import { build, type Plugin } from 'vite'
import { worldJsonSchema } from '../src/bake/settings.ts'
import { writeStarterZones } from './starter-zones.ts'

/** A world brings its own Basis transcoder. Left alone, a library build would inline three's, half a megabyte of it. */
const withoutTranscoder: Plugin = {
  name: 'without-transcoder',
  enforce: 'pre',
  transform: (code, id) =>
    /(KTX2|DRACO)Loader\.js$/.test(id) ? code.replace(/new URL\( ('[^']+'), import\.meta\.url \)/g, '$1') : undefined,
}

rmSync('dist', { recursive: true, force: true })
const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'))
execFileSync(process.execPath, [join(typescript, 'bin/tsc'), '-p', 'tsconfig.build.json'], { stdio: 'inherit' })

await build({
  configFile: false,
  logLevel: 'warn',
  publicDir: false,
  plugins: [withoutTranscoder],
  build: {
    emptyOutDir: false,
    lib: { entry: 'workers/decode.ts', formats: ['es'], fileName: () => 'decode-worker.js' },
    rolldownOptions: { output: { minify: true } },
  },
})
await build({
  configFile: false,
  logLevel: 'warn',
  root: 'src/apps/viewer',
  base: './',
  publicDir: resolve('public'),
  plugins: [react()],
  build: { outDir: resolve('dist/viewer'), emptyOutDir: true, chunkSizeWarningLimit: 4000 },
})
cpSync('examples/minimal', 'dist/template', { recursive: true })
await writeStarterZones('dist/template/zones')
// Last, since its time tells scripts/prepare.js when a build last finished.
writeFileSync('dist/world.schema.json', `${JSON.stringify(worldJsonSchema(), null, 2)}\n`)
