import {
  CubeUVReflectionMapping,
  DataTexture,
  Fog,
  MeshBasicMaterial,
  MeshNormalMaterial,
  OrthographicCamera,
  Plane,
  PlaneGeometry,
  Raycaster,
  Vector3,
  WebGLRenderTarget,
} from 'three'
import { expect, test } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { row } from '../../../fixtures/worlds.ts'

/** Ways in which an app changes how it draws. */
const CHANGES = {
  fog: ({ scene }) => void Object.assign(scene, { fog: new Fog(0, 1, 500) }),
  'a clipping plane': ({ renderer }) => void renderer.clippingPlanes.push(new Plane(new Vector3(0, -1, 0), 50)),
  'an environment map': ({ scene }) => {
    scene.environment = Object.assign(new DataTexture(null, 336, 256), { mapping: CubeUVReflectionMapping })
  },
  'a second camera that draws now and then': ({ renderer, scene }) => {
    renderer.setRenderTarget(new WebGLRenderTarget(8, 8))
    renderer.render(scene, new OrthographicCamera())
    renderer.setRenderTarget(null)
  },
}

test.each(Object.keys(CHANGES))('after the app has added %s, a border links no program', async (name) => {
  const page = await openWorld(await bake(await row(2)), { at: [0, 2, 0] })
  await page.settled()
  CHANGES[name](page)
  await page.settled()
  const links = page.gpu.programs.length
  page.camera.rotateY(-Math.PI / 2)
  expect((await page.moveCamera([45, 2, 0])).zones.z01.state).toBe('attached')
  if (name.includes('second camera')) {
    page.renderer.setRenderTarget(new WebGLRenderTarget(8, 8))
    page.renderer.render(page.scene, page.camera)
  }
  expect(page.gpu.programs.length).toBe(links)
})

test('a pass with one material for all gets no skybox, and one version of each chunk in the middle of a fade', async () => {
  const files = { ...(await row(3)), 'far.glb': ground(1500, 0, 200) }
  files['far.glb'].box('Tower', [50, 400, 50], [1500, 200, 0])
  const page = await openWorld(await bake(files), { at: [0, 2, 0] })
  const { scene, renderer, camera } = page
  await page.settled()
  const { renderBufferDirect } = renderer
  const normals = new MeshNormalMaterial()
  /** The models that a pass draws anything of. */
  function drawnWith(overrideMaterial) {
    const models = new Set()
    renderer.renderBufferDirect = (...args) => {
      const before = page.gpu.draws.length
      renderBufferDirect(...args)
      if (page.gpu.draws.length === before) return
      args[4].traverseAncestors(
        ({ name, parent }) => parent?.name === 'seamwalk' && name.match(/ z0| \d/) && models.add(name),
      )
    }
    scene.overrideMaterial = overrideMaterial
    renderer.render(scene, camera)
    Object.assign(renderer, { renderBufferDirect })
    scene.overrideMaterial = null
    return [...models]
  }
  const versionsOf = (models, zone) => models.filter((name) => name.endsWith(zone)).length
  expect(drawnWith(null).filter((name) => name.startsWith('sky'))).toHaveLength(1)
  expect(drawnWith(normals).filter((name) => name.startsWith('sky'))).toEqual([])

  const counts = []
  page.onFrame = () => counts.push([null, normals].map((material) => versionsOf(drawnWith(material), 'z02')).join())
  camera.rotateY(-Math.PI / 2)
  await page.moveCamera([110, 2, 0])
  expect(counts).toContain('2,1')
  expect(counts).not.toContain('2,2')
})

test('a named material has the stand-in colour or shader that the app gives it, in blockouts', async () => {
  const lake = ground(200)
  for (const [i, name] of ['Water.001', 'Lava'].entries()) {
    const pool = new PlaneGeometry(30, 30).rotateX(-Math.PI / 2)
    lake.add(name, lake.mesh(pool, lake.material('#00f').setName(name)), { at: [200, 1, i * 40 - 20] })
  }
  const water = new MeshBasicMaterial({ name: 'waves' })
  const plugins = [{ standIns: { Water: water, Lava: '#f00' } }]
  const page = await openWorld(await bake({ 'a.glb': ground(), 'lake.glb': lake }), { plugins })
  expect((await page.settled()).zones.lake.shown).toBe('blockout')
  const at = (z) => new Raycaster(new Vector3(201, 9, z), new Vector3(0, -1, 0)).intersectObject(page.scene)
  expect(at(-20).map(({ object }) => object.material.name)).toEqual(['waves', 'blockout'])
  const [{ object, face }] = at(20)
  expect(new Vector3().fromBufferAttribute(object.geometry.attributes.color, face.a).toArray()).toEqual([1, 0, 0])
})

test('warm-up goes on after a context is restored, on a GPU that links in parallel', async () => {
  const limits = { extensions: { KHR_parallel_shader_compile: {} } }
  let materials = 0
  const eachItsOwnProgram = { material: (material) => void Object.assign(material.defines, { NUMBER: materials++ }) }
  const page = await openWorld(await bake(await row(4)), { limits, plugins: [eachItsOwnProgram] })
  await page.settled()
  const links = page.gpu.programs.length
  page.gpu.gl.isLinking = true
  page.camera.position.x = 80
  await page.until(() => page.gpu.programs.length > links)
  page.gpu.lose()
  await page.wait(0.2)
  page.gpu.gl.isLinking = false
  page.gpu.restore()
  expect((await page.settled()).zones.z02.state).toBe('ready')
})
