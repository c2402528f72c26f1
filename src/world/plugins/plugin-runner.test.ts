import { MeshToonMaterial, ShaderMaterial } from 'three'
import { expect, test } from 'vitest'
import { bake } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { slab } from '../../../fixtures/worlds.ts'

/** Two zones, each with a pool of water and one of lava, whose materials differ only by name. */
function pools() {
  const zones = [0, 80, 160].map((x) => {
    const model = slab(x)
    for (const [i, name] of ['Water', 'Lava'].entries()) {
      const [primitive] = model
        .box(`${name} pool`, [4, 0.2, 4], [x + i * 10, 0.1, -10])
        .getMesh()
        .listPrimitives()
      primitive.getMaterial().setName(name)
    }
    return model
  })
  return bake({ 'a.glb': zones[0], 'b.glb': zones[1], 'c.glb': zones[2] })
}

const marking = (name, mark) => ({
  material(material) {
    if (material.name !== name) return
    material.onBeforeCompile = (shader) => {
      shader.fragmentShader += `\n// ${mark}`
    }
    material.customProgramCacheKey = () => mark
  },
})

const programsWith = ({ gpu }, text) => gpu.programs.filter(({ fragment }) => fragment.includes(text))

test('a plugin hears of each zone in order, from prepare to release', async () => {
  const log = []
  const hook = (name) => (zone) => void (zone.id === 'a' && log.push(name))
  const plugin = Object.fromEntries(['prepare', 'attach', 'detach', 'release'].map((name) => [name, hook(name)]))
  const page = await openWorld(await pools(), { plugins: [{ ...plugin, dispose: () => log.push('dispose') }] })
  for (const x of [0, 80, 0, 160]) await page.moveCamera([x, 2, 0])
  page.world.dispose()
  expect(log).toEqual(['prepare', 'attach', 'detach', 'attach', 'detach', 'release', 'dispose'])
})

test('a zone is not ready until prepare has ended, and a prepare that throws fails the load', async () => {
  let finish = null
  const released = []
  const plugin = {
    *prepare({ id }) {
      if (id === 'b' && !finish) yield new Promise((resolve) => (finish = resolve))
      if (id === 'c') throw new Error('No navigation mesh.')
    },
    release: ({ id }) => void released.push(id),
  }
  const page = await openWorld(await pools(), { plugins: [plugin] })
  await page.until(() => finish)
  for (let i = 0; i < 20; i++) await page.frame()
  expect(page.handle.snapshot().zones.b.state).toBe('warming')
  finish()
  expect((await page.settled()).zones.b.state).toBe('ready')
  const failures = []
  page.world.on('error', ({ zone, error }) => failures.push(`${zone}: ${error.message}`))
  await page.moveCamera([80, 2, 0])
  expect(failures[0]).toBe('c: No navigation mesh.')
  expect(released).toContain('c')
})

test('an error in another hook is reported, and the other plugins still run', async () => {
  const attached = []
  const faulty = {
    attach() {
      throw new Error('Oops.')
    },
  }
  const page = await openWorld(await pools(), { plugins: [faulty, { attach: ({ id }) => attached.push(id) }] })
  await page.settled()
  expect(attached).toEqual(['a'])
  expect(page.errors.splice(0).map(({ message }) => message)).toEqual(['Oops.'])
})

test('a plugin that is added later hears of the attached zones, and of their end when it is removed', async () => {
  const page = await openWorld(await pools())
  await page.settled()
  const log = []
  page.world.addPlugin({ attach: ({ id }) => log.push(`+${id}`), detach: ({ id }) => log.push(`-${id}`) })()
  expect(log).toEqual(['+a', '-a'])
})

test('patches by name compose with each other and with the fade, and a border links nothing', async () => {
  const plugins = [marking('Water', 'waves'), marking('Water', 'foam'), marking('Lava', 'glow')]
  const page = await openWorld(await pools(), { plugins })
  await page.settled()
  const [water] = programsWith(page, 'waves')
  expect(water.fragment).toMatch(/waves.*foam.*seamwalkFade/s)
  expect(water.fragment).not.toContain('glow')
  expect(programsWith(page, '// glow')).toHaveLength(1)
  const links = page.gpu.programs.length
  expect((await page.moveCamera([80, 2, 0])).zones.b.state).toBe('attached')
  expect(page.gpu.programs).toHaveLength(links)
})

test('a replacement fades, follows the values of the original, and is never disposed of', async () => {
  const toon = new MeshToonMaterial()
  const fragmentShader = 'void main() { gl_FragColor = vec4(1.0); } // molten'
  const molten = new ShaderMaterial({ fragmentShader })
  let disposals = 0
  toon.addEventListener('dispose', () => disposals++)
  const plugin = { material: ({ name }) => ({ Water: toon, Lava: molten })[name] }
  const page = await openWorld(await pools(), { plugins: [plugin] })
  await page.settled()
  expect(programsWith(page, '// molten').map(({ fragment }) => fragment.includes('seamwalkFade'))).toEqual([true])
  expect(programsWith(page, '#define TOON').map(({ fragment }) => fragment.includes('seamwalkFade'))).toEqual([true])
  toon.opacity = 0.25
  const drawn = page.scene.getObjectsByProperty('isMesh', true).filter(({ material }) => material.isMeshToonMaterial)
  expect(drawn.map(({ material }) => material.opacity)).toEqual([0.25])
  page.world.dispose()
  expect(disposals).toBe(0)
})

test('the material hook is told of each level', async () => {
  const uses = new Set()
  const plugins = [{ material: (_, { zone, level }) => void uses.add(`${zone} ${level}`) }]
  const baked = await bake({ 'a.glb': slab(), 'far.glb': slab(900, 0, 400), 'world.json': { start: 'a' } })
  await (await openWorld(baked, { plugins })).settled()
  expect([...uses].sort()).toEqual(['a blockout', 'a closeup', 'null skybox'])
})

test('an onBeforeCompile that the app sets after warm-up is applied, and the fade stays', async () => {
  const attach = ({ object }) =>
    object.traverse(({ material }) => material && marking('Water', 'late').material(material))
  const page = await openWorld(await pools(), { plugins: [{ attach }] })
  await page.settled()
  for (const { material } of page.scene.getObjectsByProperty('isMesh', true)) material.needsUpdate = true
  await page.frame()
  expect(programsWith(page, '// late').map(({ fragment }) => fragment.includes('seamwalkFade'))).toEqual([true])
})
