// The order of the work before the first step. The benchmark times it.
import { BoxGeometry, Group, Mesh, MeshPhongMaterial, PlaneGeometry } from 'three'
import { expect, test, vi } from 'vitest'
import { bake } from '../../fixtures/bake.ts'
import { openWorld } from '../../fixtures/headless.ts'
import { noisyImage, slab } from '../../fixtures/worlds.ts'
import { createModel } from '../../scripts/art/model.ts'
import { player } from '../features/player/player.ts'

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
  const letArrive = page.context.travel.delayArrival()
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
