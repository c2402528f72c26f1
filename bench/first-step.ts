// The first step in real worlds, against that of a world which has next to nothing but the scripts.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Document } from '@gltf-transform/core'
import {
  dequantize,
  flatten,
  join as joinPrimitives,
  mergeDocuments,
  prune,
  transformMesh,
  unpartition,
} from '@gltf-transform/functions'
import { globSync } from 'tinyglobby'
import { difference } from '../e2e/support/pictures.ts'
import { createModel } from '../scripts/art/model.ts'
import { io } from '../src/bake/read/io.ts'
import { inTurns, LINE, median, OUT, type Row, settle, type Visit } from './harness.ts'
import { percent } from './report.ts'
import { buildSite, inCorpus, shoot, visitViewer } from './views.ts'

/** Writes all the meshes of a folder's models as one mesh on one node, as an export that joins everything does. */
export async function writeAsOneNode(from: string, to: string): Promise<void> {
  const document = new Document()
  for (const path of globSync('*.{glb,gltf}', { cwd: from, absolute: true }).sort()) {
    mergeDocuments(document, await io.read(path))
  }
  const root = document.getRoot()
  await document.transform(dequantize(), flatten())
  const joined = document.createMesh('World')
  for (const node of root.listNodes()) {
    const copy = document.createMesh()
    for (const primitive of node.getMesh()?.listPrimitives() ?? []) copy.addPrimitive(primitive.clone())
    transformMesh(copy, node.getWorldMatrix())
    for (const primitive of copy.listPrimitives()) joined.addPrimitive(primitive)
    copy.dispose()
  }
  for (const each of [...root.listNodes(), ...root.listScenes(), ...root.listAnimations()]) each.dispose()
  for (const extension of root.listExtensionsUsed())
    if (/draco|meshopt/.test(extension.extensionName)) extension.dispose()
  root.setDefaultScene(document.createScene().addChild(document.createNode('World').setMesh(joined)))
  await document.transform(joinPrimitives(), prune({ keepAttributes: true, keepSolidTextures: true }), unpartition())
  mkdirSync(to, { recursive: true })
  await io.write(join(to, 'world.glb'), document)
}

async function buildSites(): Promise<void> {
  const box = createModel()
  box.box('Ground', [80, 1, 80], [0, -0.5, 0])
  await box.save(join(OUT, 'empty/ground.glb'))
  await writeAsOneNode(inCorpus('worlds/bistro'), join(OUT, 'one-node'))
  buildSite(join(OUT, 'empty'), 'empty')
  buildSite(inCorpus('worlds/bistro'), 'bistro')
  buildSite(join(OUT, 'one-node'), 'one-node')
  buildSite(inCorpus('worlds/genesis-plaza'), 'plaza')
  buildSite(inCorpus('levels/zdm2'), 'zdm2')
  buildSite('zones', 'island')
}

const secondsOf = ({ page }: Visit): Promise<number> => page.evaluate(() => window.firstStepMs / 1000)

const timeStart = (site: string, query = ''): Promise<number> =>
  visitViewer(site, `memoryMB=256&${query}`, { line: LINE }, secondsOf)

/** The share of pixels that differ from the final picture, 5 s after the first step. */
const shareUnfinished = (query: string): Promise<number> =>
  visitViewer('bistro', `memoryMB=256&${query}`, { line: LINE }, async (visit) => {
    const { page, site } = visit
    await sleep((await secondsOf(visit)) * 1000 + 5000 - (await page.evaluate(() => performance.now())))
    const early = await shoot(page)
    site.line = null
    await settle(page)
    return difference(early.png, (await shoot(page)).png)
  })

/** In Bistro's street, where the most files overlap. The start's pack is of no use there. */
const IN_STREET = 'zone=S1Lamps'

export async function firstStep(): Promise<Row[]> {
  await buildSites()
  const { box, ...worlds } = await inTurns({
    box: () => timeStart('empty'),
    Bistro: () => timeStart('bistro'),
    'Bistro, from `?zone=` in its street': () => timeStart('bistro', IN_STREET),
    'Bistro, as one node in one file': () => timeStart('one-node'),
    'genesis-plaza': () => timeStart('plaza'),
    zdm2: () => timeStart('zdm2'),
    'the island': () => timeStart('island'),
  })
  const rows: Row[] = [{ what: 'First step: a world of one box', figure: `${median(box).toFixed(2)} s` }]
  for (const [name, runs] of Object.entries(worlds)) {
    const ratio = median(runs) / median(box)
    const figure = `${median(runs).toFixed(2)} s, ${ratio.toFixed(2)} times that`
    rows.push({ what: `First step: ${name}`, figure, target: '1.4 times or less', holds: ratio <= 1.4 })
  }
  for (const [where, query] of Object.entries({ 'at its start': '', 'in its street': IN_STREET })) {
    const share = await shareUnfinished(query)
    const what = `Pixels that differ from the final picture 5 s later: Bistro, ${where}`
    rows.push({ what, figure: percent(share), target: 'under 5%', holds: share < 0.05 })
  }
  return rows
}
