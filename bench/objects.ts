import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { manyObjects } from '../fixtures/many-objects.ts'
import { createModel, type ModelBuilder } from '../scripts/art/model.ts'
import { COUNTERS } from './counters.ts'
import { bake, inTurns, MB, median, OUT, type Row, SITE, settle, trace, visit, walk } from './harness.ts'
import { longest } from './report.ts'

const MEMORY_MB = 5
const FAR = 600
const VIEWPORT = { width: 1280, height: 720 }

async function bakeField(name: string, model: ModelBuilder): Promise<void> {
  await model.save(join(OUT, name, 'field.glb'))
  const far = createModel()
  far.box('Ground', [80, 1, 80], [FAR, -0.5, 0])
  await far.save(join(OUT, name, 'far.glb'))
  bake(join(OUT, name), join(SITE, name))
}

/** Each runs in the page, in one frame. */
const CHANGES: Record<string, () => void> = {
  Tinting() {
    const { world, objects } = window.field
    for (const { userData } of objects()) {
      world.overrideObject({ zone: 'field', name: userData.name }, { tint: userData.number * 8000 })
    }
  },
  Hiding() {
    for (const object of window.field.objects()) object.visible = false
  },
  Moving() {
    for (const object of window.field.objects()) object.rotateX(1).position.y += 1
  },
}

const drawsOf = (page: Page): Promise<number> => page.evaluate(() => window.counters.draws)

async function changeAll(what: string): Promise<Row> {
  const path = `objects.html?world=objects-2000&physics&memoryMB=${MEMORY_MB}`
  return visit(path, { script: COUNTERS, viewport: VIEWPORT }, async (here) => {
    const { page } = here
    await settle(page)
    const before = await drawsOf(page)
    let after = 0
    const [changing, leaving] = await trace(
      here,
      async () => {
        await page.evaluate(CHANGES[what])
        await settle(page)
        after = await drawsOf(page)
      },
      () => walk(page, FAR, 0),
    )
    const mostMB = (await page.evaluate(() => window.counters.mostBytes)) / MB
    const tasks = `longest task ${longest(changing).toFixed(0)} ms, and ${longest(leaving).toFixed(0)} ms on walking away`
    return {
      what: `${what} all 2,000`,
      figure: `${before} draws, then ${after}; ${mostMB.toFixed(1)} MB at most; ${tasks}`,
      target: `1.1 times the draws or less, within ${MEMORY_MB} MB`,
      holds: after <= 1.1 * before && mostMB <= MEMORY_MB,
    }
  })
}

/** The microseconds of one `world.update`, as the quickest of some batches. */
function timeUpdates(): number {
  const batches = Array.from({ length: 20 }, () => {
    const started = performance.now()
    for (let i = 0; i < 200; i++) window.field.world.update(1 / 60)
    return ((performance.now() - started) * 1000) / 200
  })
  return Math.min(...batches)
}

async function standStill(): Promise<Row> {
  for (const hasProperties of [true, false]) {
    const model = manyObjects({ count: 50_000, row: 224, gap: 0.33, isShared: true, hasProperties })
    await bakeField(`objects-50000-${hasProperties}`, model)
  }
  const measure = (hasProperties: boolean) => (): Promise<number> =>
    visit(`objects.html?world=objects-50000-${hasProperties}`, { stubDraws: true }, async ({ page }) => {
      await settle(page)
      return page.evaluate(timeUpdates)
    })
  const runs = await inTurns({ many: measure(true), none: measure(false) })
  const [many, none] = [median(runs.many), median(runs.none)]
  return {
    what: '`world.update` while standing among 50,000: with properties, and with none',
    figure: `${many.toFixed(1)} and ${none.toFixed(1)} µs, ${(many / none).toFixed(2)} times`,
    target: '1.1 times or less',
    holds: many / none <= 1.1,
  }
}

export async function objects(): Promise<Row[]> {
  await bakeField('objects-2000', manyObjects({ count: 2000, row: 45, gap: 1.7, segments: 16 }))
  const rows: Row[] = []
  for (const what of Object.keys(CHANGES)) rows.push(await changeAll(what))
  return [...rows, await standStill()]
}
