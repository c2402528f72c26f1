import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { project } from '../../../fixtures/bake.ts'
import { poster } from '../../../fixtures/images.ts'
import { noisyImage } from '../../../fixtures/worlds.ts'
import { LiveWorld } from './live-world.ts'
import { PendingImages } from './pending-images.ts'

const posterProject = async () =>
  project({ 'a.glb': poster(await noisyImage(132, 1)).model, 'world.json': { textures: 'ktx2', navigation: false } })

test('an image is served plain, and then as KTX2 with no change to the source', async () => {
  const { root, source } = await posterProject()
  const served = []
  const onBaked = (baked) => served.push(baked.manifest.transcoder ? 'KTX2' : 'plain')
  const world = new LiveWorld({ source, cache: join(root, 'cache'), threads: 1, log() {}, onBaked })
  onTestFinished(() => world.dispose())
  await expect.poll(() => served.slice(0, 2), { timeout: 60_000 }).toEqual(['plain', 'KTX2'])
})

test('a file that breaks while its image is encoded asks for one bake, and not for one after another', async () => {
  const { bake, write } = await posterProject()
  const onEncoded = vi.fn()
  const pending = new PendingImages({ threads: 1, log() {}, onEncoded })
  onTestFinished(() => pending.dispose())
  const bakeForDev = () => bake({ tolerant: true, defersKtx2: true })
  pending.follow(await bakeForDev())
  await write({ 'a.glb': '' })
  await expect.poll(() => onEncoded.mock.calls.length, { timeout: 60_000 }).toBe(1)
  const broken = await bakeForDev()
  pending.follow(broken)
  expect([broken.faults.length, broken.sources[0].baked.pendingImages.length]).toEqual([1, 1])
  expect(onEncoded).toHaveBeenCalledTimes(1)
})
