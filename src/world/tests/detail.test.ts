import { readFileSync } from 'node:fs'
import { Color, OrthographicCamera, PlaneGeometry, Raycaster, Vector3 } from 'three'
import { expect, test } from 'vitest'
import { bake } from '../../../fixtures/bake.ts'
import { openWorld, statesOf } from '../../../fixtures/headless.ts'
import { noisyImage } from '../../../fixtures/worlds.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { noise, seeded, terrain } from '../../../scripts/art/nature.ts'

const MB = 2 ** 20

/** Zones of 40 m along +X. Each has fine ground, and a poster of 4 m in its middle with an image of its own. */
async function gallery(count = 3, settings = {}) {
  const land = { height: (x, z) => 0.5 * noise(x / 3, z / 3), colour: () => new Color('#7a5') }
  const files = { 'world.json': { margin: 6, ...settings } }
  for (let i = 0; i < count; i++) {
    const model = createModel()
    model.add('Ground', model.mesh(terrain(land, i * 40, 0, 40, 60)))
    const material = model.material('#fff', await noisyImage(512, i)).setName(`Poster ${i}`)
    model.add('Poster', model.mesh(new PlaneGeometry(4, 4), material), { at: [i * 40, 2, -5] })
    model.add('Spawn', null, { at: [i * 40, 1, 0] })
    files[`z${i}.glb`] = model
  }
  return bake(files)
}

const drawnMeshes = ({ scene }) => {
  const meshes = []
  scene.traverseVisible((object) => object.isMesh && meshes.push(object))
  return meshes
}
const posterOf = (page, i) => drawnMeshes(page).find(({ material }) => material.name === `Poster ${i}`)?.material.map
const trianglesOf = (page) => drawnMeshes(page).reduce((sum, { geometry }) => sum + geometry.index.count / 3, 0)

test('a texture goes up and down with distance, meshes do too, and turning round fetches nothing', async () => {
  const page = await openWorld(await gallery(1), { at: [0, 2, 15] })
  const seen = []
  for (const z of [15, -1, -4, -1, 15]) {
    await page.moveCamera([0, 2, z])
    seen.push(posterOf(page, 0).image.width)
  }
  expect(seen).toEqual([32, 256, 512, 256, 32])
  const [near, bytes] = [trianglesOf(page), page.gpu.bytes()]
  page.site.requests.length = 0
  page.camera.rotateY(Math.PI)
  await page.settled()
  expect(page.site.requests).toEqual([])
  await page.moveCamera([0, 40, 0])
  expect(trianglesOf(page)).toBeLessThan(near / 3)
  expect(page.gpu.bytes()).toBeLessThan(bytes)
})

test('a swap links nothing, and objectAt names the object at every level', async () => {
  const page = await openWorld(await gallery(1), { at: [0, 40, 0] })
  await page.settled()
  const [links, coarse] = [page.gpu.programs.length, trianglesOf(page)]
  const nameBelow = () =>
    page.world.objectAt(new Raycaster(new Vector3(3, 9, 3), new Vector3(0, -1, 0)).intersectObject(page.scene)[0]).name
  expect(nameBelow()).toBe('Ground')
  await page.moveCamera([0, 1, 0])
  expect(trianglesOf(page)).toBeGreaterThan(coarse * 3)
  expect(nameBelow()).toBe('Ground')
  expect(page.gpu.programs).toHaveLength(links)
})

test('pacing to and fro fetches each size once, and what is left behind goes after a while', async () => {
  const page = await openWorld(await gallery(1), { at: [0, 2, -4] })
  await page.settled()
  const pass = async (z, frames) => {
    page.camera.position.z = z
    for (let i = 0; i < frames; i++) await page.frame()
  }
  page.site.requests.length = 0
  for (const z of [5, -4, 5, -4]) await pass(z, 30)
  expect(page.site.requests).toEqual([])
  await pass(5, 120)
  expect(posterOf(page, 0).image.width).toBe(512)
  await page.until(() => posterOf(page, 0).image.width === 128)
})

test('wherever the camera jumps, the GPU never holds more than the budget, and detail is what gives way', async () => {
  const baked = await gallery(5)
  const mostOf = async (memoryMB) => {
    const page = await openWorld(baked, { memoryMB })
    const overruns = []
    page.world.on('overBudget', (event) => overruns.push(event))
    const random = seeded(4)
    for (let jump = 0; jump < 25; jump++) {
      page.camera.position.set(Math.round(random() * 4) * 40 + random() * 4, 2, -4.5 + random() * 3)
      for (let frames = random() * 40; frames > 0; frames--) await page.frame()
    }
    const snapshot = await page.moveCamera([80, 2, -4.5])
    expect(statesOf(snapshot)).toEqual({ attached: ['z2'], ready: ['z1', 'z3'] })
    expect(overruns).toEqual([])
    return [page.gpu.mostBytes() / MB, posterOf(page, 2).image.width, page.world.store.getState().coarseness > 1]
  }
  const [free, tight] = [await mostOf(100), await mostOf(1)]
  expect(free[0]).toBeGreaterThan(1.5)
  expect(tight[0]).toBeLessThanOrEqual(1)
  expect([free.slice(1), tight.slice(1)]).toEqual([
    [512, false],
    [256, true],
  ])
})

test('a texture is never larger than the GPU allows, and ?stream=off ignores the budget', async () => {
  const baked = await gallery(1)
  const small = await openWorld(baked, { at: [0, 2, -4.5], limits: { MAX_TEXTURE_SIZE: 256 } })
  await small.settled()
  expect(posterOf(small, 0).image.width).toBe(256)
  const whole = await openWorld(baked, { at: [0, 900, 0], stream: false, memoryMB: 0.01 })
  await whole.settled()
  expect([posterOf(whole, 0).image.width, trianglesOf(whole)]).toEqual([512, 60 * 60 * 2 + 2])
})

test('an orthographic camera gets the size that its zoom calls for, from any distance', async () => {
  const camera = new OrthographicCamera(-16, 16, 9, -9, 1, 2000)
  const page = await openWorld(await gallery(1), { camera, at: [0, 2, 500] })
  const sides = []
  for (const zoom of [2, 8]) {
    camera.zoom = zoom
    camera.updateProjectionMatrix()
    await page.settled()
    sides.push(posterOf(page, 0).image.width)
  }
  expect(sides).toEqual([128, 512])
})

test('no texels are kept, so after a lost context they are fetched again', async () => {
  const page = await openWorld(await gallery(1), { at: [0, 2, -4.5] })
  await page.settled()
  const texture = posterOf(page, 0)
  expect(Object.keys(texture.image)).toEqual(['width', 'height', 'texture', 'onUpdate', 'listeners'])
  const fetched = page.site.requests.splice(0).filter((file) => file.endsWith('.jpg'))
  page.gpu.lose()
  await page.frame()
  page.gpu.restore()
  await page.settled()
  expect(page.site.requests).toContain(fetched.at(-1))
  expect(page.gpu.live('Texture')).toContain(texture.sourceTexture)
  expect(texture.sourceTexture.width).toBe(512)
})

test('a size that will not come is an event; the zone plays on, and sharpens when it does come', async () => {
  const page = await openWorld(await gallery(1), { at: [0, 2, -4.5] })
  page.site.intercept = (file) => file.endsWith('.jpg') && Promise.reject(new Error('offline'))
  const errors = []
  page.world.on('error', (event) => errors.push(event))
  expect((await page.settled()).ready).toBe(true)
  expect(errors.at(-1)).toMatchObject({ zone: 'z0', lasting: true })
  expect(posterOf(page, 0).image.width).toBe(32)
  page.site.intercept = null
  page.world.retry()
  await page.settled()
  expect(posterOf(page, 0).image.width).toBe(512)
})

test('a large image of format 1 is streamed too, and keeps to the budget', async () => {
  const folder = 'fixtures/release-0.1/baked'
  const { checksum: _, ...manifest } = JSON.parse(readFileSync(`${folder}/seamwalk.json`, 'utf8'))
  const largestWith = async (memoryMB) => {
    const page = await openWorld({ manifest, store: `${folder}/files` }, { memoryMB })
    await page.settled()
    expect(page.gpu.mostBytes()).toBeLessThanOrEqual(memoryMB * MB)
    return Math.max(
      ...page.gpu.live('Texture').flatMap(({ width, height }) => (width && width === height ? width : [])),
    )
  }
  expect([await largestWith(64), await largestWith(4)]).toEqual([1024, 512])
})
