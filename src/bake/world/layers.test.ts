import { expect, test } from 'vitest'
import { bake, ground, project } from '../../../fixtures/bake.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { audit } from '../../tools/check/audit.ts'

function block(size, at, colour) {
  const model = createModel()
  model.box('Block', size, at, colour)
  return model
}

const inLayers = (names) => Object.fromEntries(names.map((name) => [name, { layer: name }]))
const regionAtZero = ({ regions }) => regions.find(({ id }) => id === '0/0_0')

test.each([
  [{ layers: ['wra'] }, '"layers" names "wra", and no file has that layer. The layers are "peace", "war".'],
  [{ layers: ['peace'], start: 'war' }, '"start" names "war", whose layer is off at the start.'],
  [{}, 'no file is on at the start.'],
])('world.json is refused with %j', async (settings, message) => {
  const json = { ...settings, zones: inLayers(['peace', 'war']) }
  await expect(bake({ 'peace.glb': ground(), 'war.glb': ground(), 'world.json': json })).rejects.toThrow(message)
})

test("a layer's sheet of the sky lacks what is always hidden, and has what another layer hides", async () => {
  const wall = block([4, 60, 80], [200, 30, 0], 'grey')
  const settings = { horizon: 100, zones: inLayers(['wall', 'tower']) }
  const { bake: bakeAgain, write } = await project({
    'home.glb': ground(0, 0, 20),
    'wall.glb': wall,
    'tower.glb': block([8, 20, 8], [260, 10, 0], 'red'),
    'world.json': settings,
  })
  const sheets = async () => {
    const { sky, layerSkies = [] } = regionAtZero(await bakeAgain())
    return [...(sky ? ['always'] : []), ...layerSkies.map(({ layer }) => layer)]
  }
  expect(await sheets()).toEqual(['tower', 'wall'])
  expect((await bakeAgain()).facesCaptured).toBe(0)
  await write({ 'world.json': { ...settings, zones: inLayers(['tower']) } })
  expect(await sheets()).toEqual(['always'])
  await write({ 'wall.glb': block([4, 2, 80], [200, 1, 0], 'grey') })
  expect(await sheets()).toEqual(['always', 'tower'])
})

test('each further layer in one place adds the same number of files and captures', async () => {
  async function costOf(count) {
    const names = Array.from({ length: count }, (_, i) => `age${i}`)
    const towers = names.map((name, i) => [`${name}.glb`, block([8, 20 + i, 8], [260, 10, 0], 0x111111 * i)])
    const settings = { horizon: 200, margin: 1, zones: inLayers(names) }
    const world = await bake({ 'home.glb': ground(0, 0, 20), ...Object.fromEntries(towers), 'world.json': settings })
    expect(regionAtZero(world).layerSkies).toHaveLength(count)
    return [world.files.length, world.facesCaptured]
  }
  const [one, two, twelve] = [await costOf(1), await costOf(2), await costOf(12)]
  for (const i of [0, 1]) expect(twelve[i]).toBeLessThanOrEqual(one[i] + 11 * (two[i] - one[i]))
})

test('check holds no two layers against each other, and still finds the faults of each', async () => {
  const floor = (height) => block([40, 1, 40], [40, height - 0.5, 0])
  const village = floor(0)
  village.add('Start-spawn', null, { at: [40, 0, 0] })
  const ruins = floor(0.8)
  ruins.box('Rubble', [4, 6, 4], [40, 3, 0])
  const files = { 'home.glb': ground(0, 0, 40), 'village.glb': village, 'ruins.glb': ruins }
  const findings = async (settings) => {
    const all = await audit(await bake({ ...files, 'world.json': settings }), { mbps: 20, speed: 6 })
    return all.map(({ code, zone }) => `${code} ${zone}`)
  }
  expect(await findings({})).toContain('bad-spawn village')
  expect(await findings({ layers: ['village'], zones: inLayers(['village', 'ruins']) })).toEqual(['seam-step home'])
})
