import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { gzipSync } from 'node:zlib'
import react from '@vitejs/plugin-react'
import { build, type Rolldown } from 'vite'
import type { Row } from './harness.ts'

const gzipped = (code: string | Uint8Array): string => `${(gzipSync(code).length / 1024).toFixed(0)} kB`

/** The scripts of the README's example, which only streams, split by whose they are. */
export async function bundle(): Promise<Row[]> {
  const groups = [
    ...['AVIF', 'WebP', 'JPEG'].map((format) => ({
      name: `${format} decoder`,
      test: `${format.toLowerCase()}-decoder`,
    })),
    { name: 'WebGPU back end and the nodes of three', test: /render[\\/]webgpu|three\.(webgpu|nodes|tsl)\.js/ },
    { name: 'Navigation', test: /navcat|mathcat|dist[\\/](features[\\/])?navigation/ },
    { name: 'Rapier', test: /rapier3d/ },
    { name: 'three and React', test: /node_modules/ },
    { name: 'Seamwalk', test: resolve('dist') },
  ]
  const { output } = (await build({
    configFile: false,
    root: 'examples/minimal',
    logLevel: 'error',
    plugins: [react()],
    build: {
      write: false,
      chunkSizeWarningLimit: 4000,
      rolldownOptions: {
        external: ['virtual:seamwalk'],
        output: { codeSplitting: { groups, includeDependenciesRecursively: false } },
      },
    },
  })) as Rolldown.RolldownOutput
  const chunks = output.filter((each) => each.type === 'chunk')
  return [
    ...groups.toReversed().map(({ name }) => ({
      what: name,
      figure: gzipped(chunks.flatMap((chunk) => (chunk.name === name ? chunk.code : [])).join()),
    })),
    { what: "Seamwalk's worker, with its own GLTFLoader", figure: gzipped(readFileSync('dist/decode-worker.js')) },
  ]
}
