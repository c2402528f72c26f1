// The order of the work before the first step. The benchmark times it.
import { BoxGeometry, Group, Mesh, MeshPhongMaterial, PlaneGeometry } from 'three'
import { expect, test, vi } from 'vitest'
import { bake } from '../../../fixtures/bake.ts'
import { openWorld, siteOf } from '../../../fixtures/headless.ts'
import { noisyImage, slab } from '../../../fixtures/worlds.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { player } from '../../features/player/player.ts'

const programsOf = ({ gpu }, type) => gpu.programs.filter(({ vertex }) => vertex.includes(`SHADER_TYPE ${type}`))

test('a zone’s links start before its colliders are built, and its neighbours load once it is attached', async () => {
  let linksAtPrepare = null
  const counter = {
    prepare() {
      linksAtPrepare ??= programsOf(page, 'MeshStandardMaterial').length
    },
  }
  const baked = await bake({ 'a.glb': slab(), 'b.glb': slab(80), 'world.json': { closeUpRange: 1 } })
  const page = await openWorld(baked, { with: 'physics', plugins: [counter] })
  const seen = new Set()
  page.onFrame = () => {
    const { a, b } = page.handle.snapshot().zones
    if (a?.state === 'warming') seen.add(b.state)
  }
  expect((await page.settled()).zones.b.state).toBe('ready')
  expect(linksAtPrepare).toBeGreaterThan(0)
  expect([...seen]).toEqual(['queued'])
})

test('an avatar that comes while the ground loads is linked before the first step', async () => {
  const avatar = new Group()
  const page = await openWorld(await bake({ 'a.glb': slab() }), { with: 'physics', plugins: [player({ avatar })] })
  const letArrive = page.parts.travel.delayArrival()
  await page.until(() => page.handle.snapshot().zones.a?.state === 'attached')
  avatar.add(new Mesh(new BoxGeometry(), new MeshPhongMaterial()))
  await page.until(() => programsOf(page, 'MeshPhongMaterial').length > 0 || page.gpu.count(/^draw/) > 500)
  expect({ links: programsOf(page, 'MeshPhongMaterial').length, visible: avatar.visible }).toEqual({
    links: 1,
    visible: false,
  })
  letArrive()
  await page.settled()
  expect(avatar.visible).toBe(true)
  expect(programsOf(page, 'MeshPhongMaterial')).toHaveLength(1)
})

test('loading plain images asks for no extension, since the answer would wait for every link before it', async () => {
  const model = createModel()
  const floor = new PlaneGeometry(20, 20).rotateX(-Math.PI / 2)
  model.add('Floor', model.mesh(floor, model.material('#fff', await noisyImage(512, 1))))
  const page = await openWorld(await bake({ 'a.glb': model }))
  // three asks for this one before its first link.
  page.renderer.extensions.has('KHR_parallel_shader_compile')
  const asked = vi.spyOn(page.gpu.own, 'getExtension')
  await page.settled()
  expect(page.gpu.count(/^texStorage/)).toBeGreaterThan(1)
  expect(asked.mock.calls).toEqual([])
})

/** Two zones that overlap at the start, a textured one beside them, and one far off. */
async function town() {
  const model = createModel()
  const floor = new PlaneGeometry(80, 80).rotateX(-Math.PI / 2)
  model.add('Floor', model.mesh(floor, model.material('#fff', await noisyImage(64, 1))))
  const lamp = createModel()
  lamp.box('Lamp', [1, 4, 1], [6, 2, 0])
  model.add('Start-spawn', null, { at: [0, 0, 0] })
  return bake({
    'a.glb': model,
    'lamp.glb': lamp,
    'b.glb': slab(80),
    'far.glb': slab(900),
    'world.json': { start: 'a' },
  })
}

const isReady = ({ world }) => world.store.getState().ready
const zoneOf = (baked, id) => baked.zones.find((zone) => zone.id === id)

test('the first step takes two requests, the manifest and one pack, which holds nothing of other zones’ close-ups', async () => {
  const baked = await town()
  const { startPack } = baked.manifest
  const site = siteOf(baked, { hasPack: true })
  site.intercept = (file) => !['seamwalk.json', startPack.file].includes(file) && new Promise(() => {})
  const page = await openWorld(site, { with: 'player' })
  for (let frames = 0; frames < 300 && !isReady(page); frames++) await page.frame()
  expect(isReady(page)).toBe(true)
  expect(site.requests.slice(0, 2)).toEqual(['seamwalk.json', startPack.file])
  const packed = startPack.contents.map(([file]) => file)
  expect(site.requests.filter((file) => packed.includes(file))).toEqual([])
  expect(['a', 'lamp', 'b', 'far'].filter((id) => packed.includes(zoneOf(baked, id).closeup.file))).toEqual(['a'])
  // Each file is compressed already, so the pack adds only its name to it.
  expect(startPack.bytes).toBeLessThan(
    startPack.contents.reduce((sum, [file, bytes]) => sum + file.length * 2 + bytes, 0),
  )
})

test.each([
  ['is missing', {}, () => new Response('', { status: 404 })],
  ['is damaged', {}, () => new Response('<html>')],
  ['never comes, and the start is another zone', { start: 'far' }, () => new Promise(() => {})],
  ['never comes, and the start is a place', { start: [80, 0, 0] }, () => new Promise(() => {})],
])('a world opens with no error if its pack %s', async (_, options, answer) => {
  const site = siteOf(await town(), { hasPack: true })
  site.intercept = (file) => file === site.baked.manifest.startPack.file && answer()
  const page = await openWorld(site, { with: 'player', ...options })
  const errors = []
  page.world.on('error', ({ error }) => errors.push(error))
  expect((await page.settled()).player.grounded).toBe(true)
  expect(site.requests).toContain(site.baked.manifest.startPack.file)
  expect(errors).toEqual([])
})

async function openWithLatePhysics(baked) {
  let arrive = null
  const promised = new Promise((resolve) => {
    arrive = resolve
  })
  const page = await openWorld(baked, { with: 'player', physics: promised })
  for (let frames = 0; frames < 600 && !page.world.store.getState().preview; frames++) await page.frame()
  expect(page.world.store.getState().preview).toBe(true)
  return { page, arrive: () => arrive(page.physics) }
}

test('the start is drawn before physics has arrived, and is walked on after', async () => {
  const baked = await town()
  const { page, arrive } = await openWithLatePhysics(baked)
  await page.wait(1)
  expect(page.world.store.getState()).toMatchObject({ ready: false, transition: null })
  expect(page.handle.snapshot().zones.a).toEqual({ state: 'warming', shown: 'closeup' })
  expect(page.camera.position.toArray()).toEqual([0, expect.closeTo(1.5), 0])
  expect(page.site.requests).not.toContain(zoneOf(baked, 'b').blockout.file)
  const programs = page.gpu.programs.length
  arrive()
  await page.until(() => page.handle.snapshot().zones.a.state === 'attached')
  expect(page.gpu.programs).toHaveLength(programs)
  await page.until(() => isReady(page))
  expect(await page.walkTo([70, 0, 5])).toBe('arrived')
  expect((await page.settled()).player).toMatchObject({ grounded: true, falls: 0 })
  expect(page.world.store.getState().preview).toBe(false)
})

test('a zone that was drawn before physics is freed if the player is sent elsewhere meanwhile', async () => {
  const baked = await town()
  const { page, arrive } = await openWithLatePhysics(baked)
  const travel = page.world.travel('far')
  await page.until(() => page.handle.snapshot().zones.far?.shown === 'closeup')
  arrive()
  await page.until(travel)
  await page.settled()
  const late = page.handle.resources()
  const direct = await openWorld(baked, { with: 'player', start: 'far' })
  await direct.settled()
  expect(late).toEqual(direct.handle.resources())
})
