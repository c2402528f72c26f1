import { readdirSync } from 'node:fs'
import { PlaneGeometry } from 'three'
import { expect, test } from 'vitest'
import { detailOf, ground, project, readBaked } from '../../../fixtures/bake.ts'
import { noisyImage } from '../../../fixtures/worlds.ts'
import { threadsThatFit } from './encode-images.ts'

const SETTINGS = { 'world.json': { textures: 'ktx2', navigation: false } }

/** A zone with an image for each seed. */
async function gallery(x, seeds) {
  const model = ground(x)
  for (const seed of seeds) {
    const material = model.material('#fff', await noisyImage(132, seed))
    model.add(`Picture ${seed}`, model.mesh(new PlaneGeometry(), material), { at: [x + seed, 1, 0] })
  }
  return model
}

/** For each zone, the types of its images' full sizes. */
const typesIn = (world) =>
  Promise.all(
    world.zones.map(async ({ closeup }) =>
      detailOf(await readBaked(world, closeup)).images.map(({ file }) => file.split('.')[1]),
    ),
  )

test('an image is encoded once for all files, and a stopped bake goes on with the next, to the same result', async () => {
  const files = { 'a.glb': await gallery(0, [1, 2]), 'b.glb': await gallery(80, [2, 3]), ...SETTINGS }
  const { bake } = await project(files)
  const steps = []
  function onProgress(stage, done, total) {
    if (stage === 'images') steps.push(`${done}/${total}`)
    if (steps.at(-1) === '1/3') throw new Error('Stopped')
  }
  await expect(bake({ onProgress })).rejects.toThrow('Stopped')
  steps.push('again')
  const resumed = await bake({ onProgress })
  expect(steps).toEqual(['0/3', '1/3', 'again', '0/2', '1/2', '2/2'])

  // A thread's encoder has had other images before, in any order.
  const other = await project({ 'a.glb': await gallery(0, [3, 2, 1]), ...SETTINGS })
  await other.bake()
  await other.write(files)
  expect((await other.bake()).manifest).toEqual(resumed.manifest)
})

test('a bake that defers KTX2 encodes nothing and keeps what is encoded; the next that does not, ships none plain', async () => {
  const { bake, write } = await project({ 'a.glb': await gallery(0, [1]), ...SETTINGS })
  const { store } = await bake()
  const encoded = () => readdirSync(store).filter((file) => file.endsWith('.ktx2'))
  const before = encoded()
  await write({ 'a.glb': await gallery(0, [1, 2]) })
  expect(await typesIn(await bake({ defersKtx2: true }))).toEqual([['ktx2', 'jpg']])
  expect((await bake({ defersKtx2: true })).sources[0].cached).toBe(true)
  expect(encoded()).toEqual(before)
  const whole = await bake()
  expect(await typesIn(whole)).toEqual([['ktx2', 'ktx2']])
  expect(whole.files.filter((file) => /\.(jpg|image|rgba|sizes)$/.test(file))).toEqual([])
})

test('an image that is cut short is reported with its file and its name', async () => {
  const model = ground()
  const material = model.material('#fff', (await noisyImage(256, 1)).subarray(0, 3000))
  material.getBaseColorTexture().setName('Bricks')
  model.add('Wall', model.mesh(new PlaneGeometry(), material))
  const { bake } = await project({ 'a.glb': model, ...SETTINGS })
  await expect(bake()).rejects.toThrow(/a\.glb: image "Bricks" cannot be used/)
})

test('large images are encoded on fewer threads than small ones, and on one at least', () => {
  const threadsFor = (side, gigabytes) => threadsThatFit([{ texels: 256 ** 2 }, { texels: side ** 2 }], gigabytes * 1e9)
  expect([threadsFor(512, 8), threadsFor(2048, 8), threadsFor(4096, 8), threadsFor(4096, 1)]).toEqual([17, 5, 2, 1])
})
