import { PlaneGeometry, SphereGeometry } from 'three'
import { expect, test } from 'vitest'
import { bake } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { noisyImage, slab } from '../../../fixtures/worlds.ts'
import { LEGENDS, showLevelColours } from './level-colours.ts'

test('colours follow the levels as the camera and the budget change, and leave nothing behind', async () => {
  const near = slab()
  near.add('Dome', near.mesh(new SphereGeometry(3, 96, 48), near.material('#888').setName('Dome')), { at: [10, 3, 0] })
  const poster = near.material('#fff', await noisyImage(512, 1)).setName('Poster')
  near.add('Poster', near.mesh(new PlaneGeometry(4, 4), poster), { at: [0, 2, -1] })
  const bumps = near.material('#fff', await noisyImage(128, 2)).setName('Bumps')
  bumps.setNormalTexture(bumps.getBaseColorTexture()).setBaseColorTexture(null)
  near.add('Bumps', near.mesh(new PlaneGeometry(1, 1), bumps), { at: [0.5, 2, -0.9] })
  const page = await openWorld(await bake({ 'near.glb': near, 'far.glb': slab(200) }), { at: [0, 2, -0.5] })
  await page.settled()
  const meshes = () => page.scene.getObjectsByProperty('isMesh', true)
  const originals = new Map(meshes().map((mesh) => [mesh, mesh.material]))

  /** What the legend says of the colour that three has for a mesh. */
  function nameOf(by, isMeant) {
    const mesh = meshes().find(isMeant)
    page.renderer.compile(mesh, page.camera, page.scene)
    const colour = page.renderer.properties.get(mesh.material).uniforms.seamwalkColour.value.getHexString('srgb-linear')
    return Object.keys(LEGENDS[by]).find((name) => LEGENDS[by][name] === `#${colour}`)
  }
  const made = (name) => (mesh) => mesh.material.name === name
  const isFar = (mesh) => page.scene.getObjectByName('blockout far').getObjectById(mesh.id)

  const hideSizes = showLevelColours(page.context, 'texture size')
  await page.settled()
  const sizes = ['Poster', 'Bumps', 'Dome'].map((name) => nameOf('texture size', made(name)))
  expect(sizes).toEqual(['512 px', '128 px or less', 'none'])
  page.world.setOptions({ memoryMB: 0.8 })
  await page.settled()
  expect([nameOf('texture size', made('Poster')), page.gpu.bytes() < 0.8 * 2 ** 20]).toEqual(['256 px', true])
  page.world.setOptions({ memoryMB: undefined })
  hideSizes()

  const hideLevels = showLevelColours(page.context, 'mesh level')
  await page.moveCamera([10, 3, 3.1])
  expect([made('Dome'), isFar].map((each) => nameOf('mesh level', each))).toEqual(['exported', 'blockout'])
  await page.moveCamera([-5, 3, 0])
  expect(nameOf('mesh level', made('Dome'))).toMatch(/^reduced/)
  hideLevels()
  expect([...originals].filter(([mesh, material]) => mesh.material !== material)).toEqual([])
})
