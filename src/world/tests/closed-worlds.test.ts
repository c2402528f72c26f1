import { setTimeout as sleep } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { expect, test } from 'vitest'
import { rowOfKinds } from '../../../bench/row-of-kinds.ts'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld, siteOf } from '../../../fixtures/headless.ts'

setFlagsFromString('--expose-gc')
const collectGarbage = runInNewContext('gc')

async function isCollected(reference) {
  for (let round = 0; round < 10; round++) {
    // A weak reference holds its object until the task ends, and finalizers run in later tasks.
    await sleep(0)
    collectGarbage()
    if (!reference.deref()) return true
  }
  return false
}

test.each([
  ['at rest', false],
  ['in the middle of a download', true],
])('a world that `open` replaces %s leaves the heap', async (_, isDownloading) => {
  const baked = await bake({ 'a.glb': ground(), 'b.glb': ground(80) })
  const [first, second] = [siteOf(baked), siteOf(baked)]
  const { file } = baked.zones[1].closeup
  if (isDownloading) first.intercept = (name) => name === file && new Promise(() => {})
  const page = await openWorld(first, { with: 'player' })
  await (isDownloading ? page.until(() => first.requests.includes(file)) : page.settled())
  const closed = new WeakRef(page.parts.travel.current.streamer)

  await page.until(page.world.open(second.url))
  await page.settled()
  expect(await isCollected(closed)).toBe(true)
})

test('what three had made for a lost context leaves the heap', async () => {
  const page = await openWorld(await bake({ ...(await rowOfKinds()), 'world.json': { horizon: 100 } }))
  await page.settled()
  const ofLostContext = new WeakRef(page.renderer.properties)
  page.gpu.lose()
  await page.frame()
  page.gpu.restore()
  await page.wait(1)
  await page.settled()
  expect(await isCollected(ofLostContext)).toBe(true)
})
