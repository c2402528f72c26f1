// Third-party worlds, from the folder in SEAMWALK_CORPUS.
import { mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Document } from '@gltf-transform/core'
import { draco as compress, dedup, mergeDocuments, prune, unpartition } from '@gltf-transform/functions'
import draco from 'draco3dgltf'
import { globSync } from 'tinyglobby'
import { io } from '../src/bake/read/io.ts'
import type { Vec3 } from '../src/format/space.ts'
import { bake, heapOf, inTurns, MB, median, OUT, type Row, SITE, settle, trace } from './harness.ts'
import { longest, percent } from './report.ts'
import { buildSite, compare, inCorpus, type Shot, shootViews, trianglesOf, type View, visitViewer } from './views.ts'

/** Along Bistro's street, from one end to the square at the other. */
export const STREET: Vec3[] = [
  [-42, 0, -0.6],
  [-21, 0, 0.6],
  [-8, 0, 6],
  [1.5, 0, -4],
  [2, 0, -14],
  [0, 0, -27],
  [-1, 0, -44],
  [6, 0, -61],
]
const BEARINGS = [
  [1, 0],
  [0, 1],
  [-1, 0],
  [0, -1],
]
export const STREET_VIEWS: View[] = STREET.flatMap((stand) =>
  BEARINGS.map(
    ([dx, dz]): View => ({ stand, from: [stand[0], 1.9, stand[2]], to: [stand[0] + dx, 1.9, stand[2] + dz] }),
  ),
)

export async function bistro(): Promise<Row[]> {
  buildSite(inCorpus('worlds/bistro'), 'bistro')
  const look = (query: string): Promise<{ shots: Shot[]; mostMB: number; pageMB: number }> =>
    visitViewer('bistro', query, {}, async ({ page }) => {
      const shots = await shootViews(page, STREET_VIEWS)
      const { heapMB, buffersMB } = await heapOf(page)
      return {
        shots,
        mostMB: await page.evaluate(() => window.counters.mostBytes / 2 ** 20),
        pageMB: heapMB + buffersMB,
      }
    })
  const reference = await look('stream=off')
  const rows: Row[] = []
  for (const budget of [256, 64]) {
    const { shots, mostMB, pageMB } = await look(`memoryMB=${budget}`)
    const shares = await compare(`bistro-${budget}`, shots, reference.shots)
    const worst = Math.max(...shares)
    const triangles = trianglesOf(shots) / trianglesOf(reference.shots)
    const targetAt256 = (target: string, holds: boolean): Partial<Row> => (budget === 256 ? { target, holds } : {})
    rows.push(
      {
        what: `At ${budget} MB: the most on the GPU`,
        figure: `${mostMB.toFixed(0)} MB; the page has ${pageMB.toFixed(0)} MB of heap and arrays`,
        target: `${budget} MB or less`,
        holds: mostMB <= budget,
      },
      {
        what: `At ${budget} MB: pixels that differ`,
        figure: `${percent(worst)} in the worst view, ${percent(median(shares))} in the median`,
        ...targetAt256('under 1.5%', worst < 0.015),
      },
      {
        what: `At ${budget} MB: triangles drawn`,
        figure: percent(triangles),
        ...targetAt256('50% or less', triangles <= 0.5),
      },
    )
  }
  return [...rows, { what: 'With `?stream=off`: the most on the GPU', figure: `${reference.mostMB.toFixed(0)} MB` }]
}

export async function bistroHitch(): Promise<Row[]> {
  buildSite(inCorpus('worlds/bistro'), 'bistro')
  const { walk } = await inTurns({
    walk: () =>
      visitViewer('bistro', 'memoryMB=256', { script: undefined, stubDraws: true }, async (here) => {
        const { page } = here
        await page.evaluate((place) => window.seamwalk?.travel(place), STREET[0])
        await settle(page)
        async function walkTheStreet(): Promise<void> {
          for (const place of STREET) await page.evaluate((to) => window.seamwalk?.walkTo(to, { speed: 6 }), place)
        }
        const [walking] = await trace(here, () => walkTheStreet().then(() => settle(page)))
        await page.evaluate((place) => window.seamwalk?.travel(place), STREET[1])
        await page.evaluate((to) => window.seamwalk?.walkTo(to), STREET[2])
        await settle(page)
        const [still] = await trace(here, () => sleep(20_000))
        return { walking: longest(walking), still: longest(still) }
      }),
  })
  const [walking, still] = [median(walk.map((run) => run.walking)), median(walk.map((run) => run.still))]
  return [
    { what: 'Longest task: standing still in Bistro', figure: `${still.toFixed(1)} ms` },
    {
      what: 'Longest task: walking along its street',
      figure: `${walking.toFixed(1)} ms, ${(walking / still).toFixed(2)} times that`,
      target: '1.3 times or less',
      holds: walking / still <= 1.3,
    },
  ]
}

/** Writes models as one Draco file with glTF-Transform's defaults, and without their images. */
async function writeDraco(paths: string[], name: string): Promise<string> {
  io.registerDependencies({ 'draco3d.encoder': await draco.createEncoderModule() })
  const document = new Document()
  const scene = document.createScene()
  for (const path of paths) {
    const source = await io.read(path)
    const merged = mergeDocuments(document, source).get(source.getRoot().listScenes()[0]) as typeof scene
    for (const node of merged.listChildren()) scene.addChild(node)
    merged.dispose()
  }
  for (const texture of document.getRoot().listTextures()) texture.dispose()
  await document.transform(unpartition(), dedup(), prune({ keepAttributes: true }), compress())
  const file = join(OUT, 'draco', `${name}.glb`)
  mkdirSync(join(OUT, 'draco'), { recursive: true })
  writeFileSync(file, await io.writeBinary(document))
  return file
}

export async function dracoSize(): Promise<Row[]> {
  const sources = {
    'racing-track': inCorpus('levels/racing-track/track-draco.glb'),
    "Bistro's meshes, as one file": await writeDraco(
      globSync('*.gltf', { cwd: inCorpus('worlds/bistro'), absolute: true }).sort(),
      'bistro',
    ),
    "genesis-plaza's streets": await writeDraco([inCorpus('worlds/genesis-plaza/street.glb')], 'street'),
  }
  return Object.entries(sources).map(([what, source], i) => {
    const files = join(SITE, `draco-${i}`, 'files')
    bake(source, join(SITE, `draco-${i}`))
    const baked = readdirSync(files).reduce((sum, file) => sum + statSync(join(files, file)).size, 0)
    const ratio = baked / statSync(source).size
    const figure = `${(statSync(source).size / MB).toFixed(1)} MB bakes to ${(baked / MB).toFixed(1)} MB, ${ratio.toFixed(2)} times`
    return { what, figure, target: '2.5 times or less, or under 2 MB', holds: ratio <= 2.5 || baked < 2 * MB }
  })
}
