// A driver builds a program in the first draw that uses it. These tests count such draws.

import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { unzipSync } from 'node:zlib'
import { validateBytes } from 'gltf-validator'
import { DirectionalLight, MeshToonMaterial } from 'three'
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'
import { expect, onTestFinished, test, vi } from 'vitest'
import { rowOfKinds } from '../../../bench/row-of-kinds.ts'
import { bake } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { imageStub } from '../../decode/pack-materials.ts'
import { TextureStore } from '../../render/textures/texture-store.ts'

const drawnPrograms = ({ gpu }) => gpu.programs.filter(({ isDrawn }) => isDrawn).length

function addSun({ renderer, scene }) {
  renderer.shadowMap.enabled = true
  scene.add(Object.assign(new DirectionalLight(), { castShadow: true }))
}

/** Walks the row, and returns how many programs were first drawn in each frame that had any. */
async function firstDrawsOnWalk(page) {
  await page.settled()
  const firstDraws = []
  let before = drawnPrograms(page)
  page.onFrame = () => {
    if (drawnPrograms(page) > before) firstDraws.push(drawnPrograms(page) - before)
    before = drawnPrograms(page)
  }
  expect(await page.walkTo([320, 0, 0], 60)).toBe('arrived')
  expect((await page.settled()).zones['4'].state).toBe('attached')
  return firstDraws
}

async function programsOfGltfLoader(files, { renderer, camera, scene, gpu }) {
  const before = gpu.programs.length
  const loader = new GLTFLoader().register(() => ({ name: 'no images', loadTexture: async () => imageStub('') }))
  for (const model of Object.values(files)) {
    const gltf = await loader.parseAsync(new Uint8Array(await model.toBytes()).buffer, '')
    renderer.compile(gltf.scene, camera, scene)
  }
  return gpu.programs.length - before
}

test('thirty kinds of material need a few programs, and a walk draws none of them for the first time', async () => {
  const files = await rowOfKinds()
  const baked = await bake({ ...files, 'world.json': { horizon: 100 } })
  const page = await openWorld(baked, { with: 'player', step: 1 / 10 })
  addSun(page)
  expect(await firstDrawsOnWalk(page)).toEqual([])
  const ours = page.gpu.programs.length
  expect(drawnPrograms(page)).toBe(ours)
  expect(ours).toBeLessThanOrEqual(10)
  // A software driver would compile a program again for another format or filter.
  expect(page.gpu.programs.filter(({ samplings }) => samplings.size > 1).map(({ samplings }) => samplings)).toEqual([])
  expect(await programsOfGltfLoader(files, page)).toBeGreaterThanOrEqual(30)

  const { issues } = await validateBytes(
    new Uint8Array(unzipSync(readFileSync(join(baked.store, baked.manifest.shaderVariants)))),
  )
  expect(issues.messages.filter(({ severity }) => severity === 0)).toEqual([])
})

test('what a plugin does to a named material is warm before its zone is near, and its own meshes a program a frame', async () => {
  const toon = new MeshToonMaterial()
  const plugin = {
    material(material) {
      if (material.name === 'Kind 28') return toon
      if (material.name === 'Kind 29') material.onBeforeCompile = (shader) => (shader.fragmentShader += '// wind')
    },
    prepare({ id, object }) {
      if (id !== '3') return
      const ball = object.getObjectByProperty('isMesh', true)
      for (const OWN of [1, 2, 3]) {
        const material = Object.assign(new MeshToonMaterial(), { defines: { OWN } })
        object.add(Object.assign(ball.clone(), { material }))
      }
    },
  }
  const baked = await bake({ ...(await rowOfKinds()), 'world.json': { horizon: 100, closeUpRange: 1 } })
  const page = await openWorld(baked, { with: 'player', step: 1 / 60, plugins: [plugin] })
  expect(await firstDrawsOnWalk(page)).toEqual([1, 1, 1])
})

test('a model whose maps are slow to upload is not drawn without them, not even unseen', async () => {
  const baked = await bake({ ...(await rowOfKinds()), 'world.json': { horizon: 100 } })
  const page = await openWorld(baked)
  let beginUploads = () => {}
  const delay = new Promise((resolve) => (beginUploads = resolve))
  const { take } = TextureStore.prototype
  const slowTake = vi.spyOn(TextureStore.prototype, 'take').mockImplementation(async function (...args) {
    await delay
    return take.apply(this, args)
  })
  onTestFinished(() => slowTake.mockRestore())
  await page.until(() => slowTake.mock.calls.length > 0)
  await page.wait(1)
  beginUploads()
  await page.settled()
  const samplings = page.gpu.programs.flatMap(({ samplings }) => [...samplings])
  expect(samplings.filter((sampling) => sampling.includes('SRGB8')).length).toBeGreaterThan(0)
  // That is the empty texture, which three binds in place of a map that has no texels.
  expect(samplings.filter((sampling) => sampling.includes('undefined'))).toEqual([])
})
