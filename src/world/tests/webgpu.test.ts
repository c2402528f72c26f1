// WebGPURenderer builds a material's nodes on the main thread, which takes longer than a frame. These tests count builds.
import { TextureInfo } from '@gltf-transform/core'
import { BoxGeometry, DirectionalLight, ShaderMaterial } from 'three'
import { color, positionLocal, sin, time, uniform, vec3 } from 'three/tsl'
import { MeshStandardNodeMaterial } from 'three/webgpu'
import { expect, test } from 'vitest'
import { rowOfKinds } from '../../../bench/row-of-kinds.ts'
import { bake } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { noisyImage, row, slab } from '../../../fixtures/worlds.ts'

async function openRowOfKinds(plugins = []) {
  const baked = await bake({ ...(await rowOfKinds()), 'world.json': { horizon: 100, closeUpRange: 1 } })
  const page = await openWorld(baked, { webgpu: true, with: 'player', step: 1 / 10, plugins })
  page.renderer.shadowMap.enabled = true
  page.scene.add(Object.assign(new DirectionalLight(), { castShadow: true }))
  await page.settled()
  return page
}

/** Returns the materials that were built on the way, in frames and between them, and how many programs were linked. */
async function walkTheRow(page) {
  const { gpu, renderer } = page
  const built = { inFrames: [], between: [], links: -gpu.programs.length }
  const render = renderer.render.bind(renderer)
  let depth = 0
  renderer.render = (...args) => {
    depth++
    render(...args)
    depth--
  }
  renderer.debug.onNodeBuilderCreated = (_, { material }) =>
    built[depth > 0 ? 'inFrames' : 'between'].push(material.name)
  expect(await page.walkTo([320, 0, 0], 60)).toBe('arrived')
  expect((await page.settled()).zones['4'].state).toBe('attached')
  built.links += gpu.programs.length
  return built
}

test('thirty kinds of material share a few builds, shadows included, and a walk needs no other', async () => {
  const page = await openRowOfKinds()
  expect(page.gpu.builds.length).toBeLessThanOrEqual(15)
  expect(await walkTheRow(page)).toEqual({ inFrames: [], between: [], links: 0 })
})

test('nodes that a plugin sets or returns are built before their zone is near, though it makes them anew each time', async () => {
  const returned = new MeshStandardNodeMaterial({ colorNode: color(0.375, 0.625, 0) })
  const plugin = {
    material(material) {
      if (material.name === 'Kind 28') return returned
      if (material.name === 'Kind 24') material.positionNode = positionLocal.add(vec3(sin(time).mul(0.456), 0, 0))
    },
  }
  const page = await openRowOfKinds([plugin])
  expect(await walkTheRow(page)).toEqual({ inFrames: [], between: [], links: 0 })
  const ofReturned = page.gpu.programs.filter(({ fragment }) => fragment.includes('0.375, 0.625'))
  const swaying = page.gpu.programs.filter(({ vertex }) => vertex.includes('0.456'))
  const fades = ({ fragment }) => fragment.includes('0.7548777')
  expect(ofReturned.map(fades)).toEqual([true])
  // The other casts its shadow.
  expect(swaying.map(fades).sort()).toEqual([false, true])
  expect(returned.side).toBe(new MeshStandardNodeMaterial().side)
})

test('a material with a uniform of its own is built between frames', async () => {
  const plugin = {
    material(material) {
      if (material.name === 'Kind 28') material.emissiveNode = uniform(0.5)
    },
  }
  expect(await walkTheRow(await openRowOfKinds([plugin]))).toMatchObject({ inFrames: [], between: ['Kind 28'] })
})

test('GLSL gets one error that names its material, and the world goes on without it', async () => {
  const shader = new ShaderMaterial()
  const plugin = {
    material(material) {
      if (material.name === 'Kind 1') material.onBeforeCompile = (each) => (each.fragmentShader += '// wind')
      if (material.name === 'Kind 2') return shader
    },
  }
  const page = await openRowOfKinds([plugin])
  expect(page.handle.snapshot().zones['0'].state).toBe('attached')
  expect(page.errors.splice(0).map(({ message }) => message)).toEqual([
    expect.stringMatching(/^The material "Kind 1" has an onBeforeCompile patch.*cannot run GLSL.*TSL/),
    expect.stringMatching(/^The material "Kind 2" is a ShaderMaterial/),
  ])
})

test('a walk there and back leaves as many buffers, textures and programs as there were', async () => {
  const page = await openWorld(await bake({ ...(await row(5)), 'world.json': { horizon: 100 } }), {
    webgpu: true,
    at: [0, 2, 0],
  })
  async function afterLap() {
    for (const x of [80, 160, 240, 320, 160, 0]) await page.moveCamera([x, 2, 0])
    await page.wait(10)
    await page.settled()
    return ['Buffer', 'Texture', 'Program'].map((kind) => page.gpu.live(kind).length)
  }
  expect(await afterLap()).toEqual(await afterLap())
})

test('after a lost context the renderer starts again, and all is uploaded anew', async () => {
  const page = await openWorld(await bake(await row(2)), { webgpu: true })
  await page.settled()
  const bytes = page.gpu.bytes()
  page.gpu.lose()
  await page.wait(1)
  page.gpu.restore()
  await page.until(() => !page.parts.backend.isLost)
  await page.settled()
  expect(page.gpu.bytes()).toBe(bytes)
})

test('the back and the front of a see-through surface have builds of their own, since their normals differ', async () => {
  const model = slab()
  const glass = model.material('#fff').setName('Glass').setAlphaMode('BLEND').setAlpha(0.5).setDoubleSided(true)
  model.add('Pane', model.mesh(new BoxGeometry(), glass), { at: [0, 2, -5] })
  const page = await openWorld(await bake({ 'a.glb': model }), { webgpu: true })
  await page.settled()
  page.gpu.draws.length = 0
  await page.frame()
  const [back, front] = page.gpu.draws.filter(({ program }) => program.fragment.includes('0.7548777')).slice(-2)
  expect([back, front].map(({ vertices }) => vertices)).toEqual([36, 36])
  expect(back.program === front.program).toBe(false)
})

test('a map whose filter reads no mipmaps has none, since WebGPU would read them', async () => {
  const model = slab()
  const material = model.material('#fff', await noisyImage(512, 1))
  material.getBaseColorTextureInfo().setMinFilter(TextureInfo.MinFilter.LINEAR)
  model.add('Sign', model.mesh(new BoxGeometry(4, 4, 1), material), { at: [0, 2, -2] })
  const page = await openWorld(await bake({ 'a.glb': model }), { webgpu: true })
  await page.settled()
  expect(page.gpu.live('Texture').filter(({ width }) => width === 512)).toMatchObject([{ bytes: 512 * 512 * 4 }])
})
