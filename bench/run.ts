// `npm run bench [section…]`: measures, prints, and rewrites those sections' tables in docs/performance.md.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import react from '@vitejs/plugin-react'
import { build } from 'vite'
import { air } from './air.ts'
import { bundle } from './bundle.ts'
import { draws } from './draws.ts'
import { firstStep } from './first-step.ts'
import { gaps } from './gaps.ts'
import { bake, type Row, SITE } from './harness.ts'
import { images } from './images.ts'
import { instancing } from './instancing.ts'
import { island } from './island.ts'
import { ktx2, memory } from './memory.ts'
import { navigation } from './navigation.ts'
import { objects } from './objects.ts'
import { packs } from './packs.ts'
import { bistro, bistroHitch, dracoSize } from './real-worlds.ts'
import { relay } from './relay.ts'
import { baking, largest, size } from './scale.ts'
import { hitch, waiting } from './smoothness.ts'
import { soak } from './soak.ts'
import { stillFrame } from './still-frame.ts'
import { uploads } from './uploads.ts'
import { webgpuBuilds, webgpuHitch, webgpuPictures } from './webgpu.ts'
import { writeHeavyRow, writeOptimisedRow } from './worlds.ts'

const SECTIONS: Record<string, () => Promise<Row[]>> = {
  hitch,
  gaps,
  waiting,
  island,
  bistro,
  firstStep,
  bistroHitch,
  stillFrame,
  draws,
  objects,
  navigation,
  air,
  webgpuPictures,
  webgpuBuilds,
  webgpuHitch,
  uploads,
  memory,
  soak,
  dracoSize,
  packs,
  ktx2,
  images,
  baking,
  instancing,
  size,
  bundle,
  relay,
  largest,
}
const NEED_CORPUS = [
  'bistro',
  'firstStep',
  'bistroHitch',
  'stillFrame',
  'navigation',
  'webgpuPictures',
  'dracoSize',
  'packs',
]
const ONLY_WHEN_NAMED = ['largest']
const DOC = 'docs/performance.md'

const usual = Object.keys(SECTIONS).filter((name) => !ONLY_WHEN_NAMED.includes(name))
const chosen = process.argv.length > 2 ? process.argv.slice(2) : usual
if (chosen.some((name) => !(name in SECTIONS))) {
  console.error(`The sections are ${Object.keys(SECTIONS).join(', ')}.`)
  process.exit(2)
}

const input = ['seamwalk', 'ordinary', 'tiles', 'objects'].map((name) => `bench/app/${name}.html`)
await build({
  configFile: false,
  root: 'bench/app',
  base: './',
  logLevel: 'error',
  plugins: [react()],
  build: { outDir: SITE, emptyOutDir: false, chunkSizeWarningLimit: 4000, rolldownOptions: { input } },
})
await writeHeavyRow(join(SITE, 'source'))
await writeOptimisedRow(join(SITE, 'source'), join(SITE, 'optimised'))
bake(join(SITE, 'source'), join(SITE, 'heavy'))

for (const name of chosen) {
  if (NEED_CORPUS.includes(name) && !process.env.SEAMWALK_CORPUS) {
    console.log(`\n${name} is skipped: it needs SEAMWALK_CORPUS.`)
    continue
  }
  const rows = await SECTIONS[name]()
  const lines = rows.map(
    ({ what, figure, target, holds }) =>
      `| ${what} | ${figure} | ${target ? `${target}: ${holds ? 'met' : '**missed**'}` : ''} |`,
  )
  const table = ['| Measure | Figure | Target |', '| --- | --- | --- |', ...lines].join('\n')
  console.log(`\n${name}\n${table}`)
  const section = new RegExp(`(<!-- bench ${name} -->\n)[^]*?(<!-- end -->)`)
  writeFileSync(
    DOC,
    readFileSync(DOC, 'utf8').replace(section, (_, open, close) => `${open}${table}\n${close}`),
  )
  if (rows.some(({ holds }) => holds === false)) process.exitCode = 1
}
