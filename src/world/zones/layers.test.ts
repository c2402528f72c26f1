import { expect, test } from 'vitest'
import { bake, ground, project } from '../../../fixtures/bake.ts'
import { filesSentBy, openWorld, siteOf } from '../../../fixtures/headless.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { filesOf } from '../../bake/world/asset-files.ts'
import { skiesOf } from '../../format/layers.ts'
import { MB, plan } from '../../streaming/zones/plan.ts'

/** A row of grounds to the east, which is longer than the horizon. */
const road = () => Object.fromEntries([0, 1, 2, 3].map((i) => [`road${i}.glb`, ground(i * 80)]))

function village() {
  const model = createModel()
  model.box('Tower', [6, 20, 6], [0, 10, -20], '#eee')
  model.box('Pier', [4, 1, 20], [0, -0.5, 50], '#a85')
  model.add('Start-spawn', null, { at: [0, 0, 0] })
  model.add('Well', null, { at: [3, 0, 0] })
  return model
}

function ruins() {
  const model = createModel()
  model.box('Rubble', [6, 8, 6], [10, 4, 10], '#333').getMesh().listPrimitives()[0].getMaterial().setAlphaMode('BLEND')
  model.box('Stump', [6, 9, 6], [0, 4.5, -20], '#333')
  model.light('Fire', [0, 2, -10], 'orange', 50)
  model.add('Start-spawn', null, { at: [-5, 0, 0] })
  model.add('Grave', null, { at: [3, 0, 0] })
  return model
}

const SETTINGS = { horizon: 60, layers: ['peace'], zones: { village: { layer: 'peace' }, ruins: { layer: 'war' } } }
const files = () => ({ ...road(), 'village.glb': village(), 'ruins.glb': ruins(), 'world.json': SETTINGS })

/** Every file that only one layer has. */
function filesOfLayer(baked, name) {
  const ofAll = (isWanted) =>
    [
      ...baked.zones.filter(isWanted).flatMap(({ closeup, blockout }) => [closeup, blockout]),
      ...baked.regions.flatMap(skiesOf).flatMap((sky) => (isWanted(sky) ? sky.asset : [])),
    ].flatMap(filesOf)
  const others = ofAll(({ layer }) => layer !== name)
  return ofAll(({ layer }) => layer === name).filter((file) => !others.includes(file))
}

/** The layers of the models that are in the scene and draw pixels, and the kinds of those. */
function drawn(page) {
  const [layers, kinds] = [new Set(), new Set()]
  for (const [root, kind] of page.parts.travel.current.shownModels) {
    let hasPixels = false
    root.traverseVisible((object) => (hasPixels ||= object.isMesh === true))
    const layer = /village|peace/.test(root.name) ? 'peace' : /ruins|war/.test(root.name) && 'war'
    if (!layer || !hasPixels) continue
    layers.add(layer)
    kinds.add(kind)
  }
  return { layers: [...layers], kinds: [...kinds].sort() }
}

/** Fails on the first frame whose picture is not that of exactly the layer in the store. Returns the layers seen, in turn. */
function watchFrames(page) {
  const seen = []
  page.onFrame = () => {
    const { layers } = page.world.store.getState()
    expect(drawn(page).layers).toEqual(layers)
    const attached = [...page.parts.travel.current.zones.attached.keys()]
    expect(attached.filter((id) => !page.world.zones.get(id))).toEqual([])
    if (seen.at(-1) !== layers[0]) seen.push(layers[0])
  }
  page.onFrame()
  return seen
}

/** Spoils a layer's files, until the returned function is called. */
function delay(page, layer, answer) {
  let release = null
  const held = new Promise((resume) => (release = resume))
  const spoiled = filesOfLayer(page.site.baked, layer)
  page.site.intercept = (file) => spoiled.includes(file) && (answer?.() ?? held)
  return () => {
    page.site.intercept = null
    release()
  }
}

function farms(colour) {
  const model = createModel()
  for (let i = 0; i < 16; i++) model.box('Barn', [6, 6, 6], [(i % 4) * 16 + 8, 3, (i >> 2) * 16 + 8], colour)
  return model
}

test('a change has no frame with both layers or neither, and links nothing: near, beyond the horizon and from the air', async () => {
  const zones = {
    ...SETTINGS.zones,
    'village farms': { layer: 'peace', split: 16 },
    'ruins farms': { layer: 'war', split: 16 },
  }
  const more = {
    'village farms.glb': farms('red'),
    'ruins farms.glb': farms('black'),
    'world.json': { ...SETTINGS, zones },
  }
  const baked = await bake({ ...files(), ...more })
  const page = await openWorld(baked, { at: [0, 2, -7] })
  await page.settled()
  expect(page.site.requests.filter((file) => filesOfLayer(baked, 'war').includes(file))).toEqual([])
  const programs = page.renderer.info.programs.map(({ id }) => id)

  for (const [at, kind] of [
    [[0, 2, -7], 'closeup'],
    [[260, 2, 0], 'sky'],
    [[260, 3000, 0], 'group'],
  ]) {
    page.onFrame = null
    await page.moveCamera(at)
    const seen = watchFrames(page)
    for (const layer of ['war', 'peace']) {
      expect(await page.until(page.world.setLayers([layer]))).toBe('shown')
      const first = drawn(page)
      expect(first.layers).toEqual([layer])
      expect(first.kinds).toContain(kind)
      const { zones: states } = await page.settled()
      expect(drawn(page)).toEqual(first)
      expect(Object.keys(states).filter((id) => id.startsWith(layer === 'war' ? 'village' : 'ruins'))).toEqual([])
    }
    expect(seen).toEqual(['peace', 'war', 'peace'])
  }
  expect(page.renderer.info.programs.map(({ id }) => id)).toEqual(programs)
}, 60_000)

test('a zone that is off is no neighbour, pin, marker or goal, and an unknown layer names the known ones', async () => {
  const page = await openWorld(await bake(files()), { with: 'player' })
  const { world } = page
  world.pin('ruins')
  expect((await page.settled()).zones.ruins).toBeUndefined()
  const markers = async () => (await page.until(world.findMarkers({ name: /Well|Grave/ }))).map(({ name }) => name)
  expect(await markers()).toEqual(['Well'])
  expect(world.zones.get('road0').neighbours).toEqual(['road1', 'village'])
  expect(world.zones.get('ruins')).toBeUndefined()
  expect((await page.until(world.zones.find('ruins'))).layer).toBe('war')
  await expect(page.until(world.travel('ruins'))).rejects.toThrow('Cannot travel to "ruins": its layer, "war", is off.')
  await expect(world.setLayers(['wra'])).rejects.toThrow('no layer "wra". The layers are "peace", "war".')
  await expect(world.setLayers('war')).rejects.toThrow('a list of names')

  await page.until(page.handle.setLayers(['war']))
  expect(page.handle.snapshot()).toMatchObject({ layers: ['war'], occupied: ['road0', 'ruins'] })
  expect(await markers()).toEqual(['Grave'])
  expect(world.zones.get('road0').neighbours).toEqual(['road1', 'ruins'])
})

test('the later of two calls wins, and a failed load leaves the old layers', async () => {
  const page = await openWorld(await bake(files()))
  const { world } = page
  await page.settled()
  const seen = watchFrames(page)
  const release = delay(page, 'war')
  const first = world.setLayers(['war'])
  await page.wait(1)
  expect(await page.until(Promise.all([first, world.setLayers(['peace'])]))).toEqual(['superseded', 'shown'])
  release()
  expect((await page.settled()).zones.ruins).toBeUndefined()

  const mend = delay(page, 'war', () => new Response('', { status: 503 }))
  const errors = []
  world.store.subscribe(({ error }) => error && errors.push(error))
  await expect(page.until(world.setLayers(['war']))).rejects.toThrow(/stay as they were.*503/)
  await page.settled()
  expect([seen, errors]).toEqual([['peace'], []])
  mend()
  expect(await page.until(Promise.all([world.setLayers(['war']), world.setLayers(['war'])]))).toEqual([
    'shown',
    'shown',
  ])
  expect(seen).toEqual(['peace', 'war'])
})

test('an app starts with other layers, at their spawn, and fetches nothing of the old ones', async () => {
  const baked = await bake(files())
  const early = []
  for (const options of [
    { layers: ['war'] },
    { plugins: [{ setup: ({ world }) => void early.push(world.setLayers(['war'])) }] },
    { plugins: [{ setup: ({ world }) => ({ worldOpened: () => void world.setLayers(['war']) }) }] },
  ]) {
    const page = await openWorld(siteOf(baked, { hasPack: true }), { with: 'player', ...options })
    page.world.store.subscribe(({ layers }) => expect(layers).not.toContain('peace'))
    const { player } = await page.settled()
    expect([player.position[0], drawn(page).layers]).toEqual([-5, ['war']])
    const fetched = await filesSentBy(page.site, [...page.site.requests, baked.manifest.startPack.file])
    expect(fetched.filter((file) => filesOfLayer(baked, 'peace').includes(file))).toEqual([])
    page.world.dispose()
  }
  expect(await early[0]).toBe('shown')
})

test('a travel arrives among the new layers, and another world has its own', async () => {
  const baked = await bake(files())
  const page = await openWorld(baked, { with: 'player' })
  const { world } = page
  await page.settled()
  const release = delay(page, 'war')
  const both = Promise.all([world.setLayers(['war']), world.travel('ruins')])
  await page.wait(1)
  expect(world.position()[0]).toBe(0)
  release()
  expect(await page.until(both)).toEqual(['shown', 'arrived'])
  expect(world.position()[0]).toBe(-5)

  await page.travel('road3')
  const allowArrival = world.delayArrival()
  const back = world.travel('road0')
  await page.until(world.setLayers(['peace']))
  allowArrival()
  expect(await page.until(back)).toBe('arrived')

  const overtaken = world.travel('village')
  void world.setLayers(['war'])
  await expect(page.until(overtaken)).rejects.toThrow('is off')
  await page.settled()
  await page.until(world.open(siteOf(baked).url))
  expect((await page.settled()).layers).toEqual(['peace'])
  await page.until(Promise.all([world.open(siteOf(baked).url), world.setLayers([])]))
  expect(await page.settled()).toMatchObject({ layers: [], occupied: ['road0'] })
})

// A frame that is shorter than a step of physics may see colliders that have just been switched off.
test.each([1 / 30, 1 / 240])(
  'the player is moved out of what appears, and off what goes, at frames of %f s',
  async (step) => {
    const page = await openWorld(await bake(files()), { with: 'player', step })
    const afterChange = async (from, layers) => {
      await page.travel(from)
      await page.until(page.world.setLayers(layers))
      await page.settled()
      await page.wait(0.2)
      const { player } = page.handle.snapshot()
      expect(player).toMatchObject({ grounded: true, held: false, falls: 0 })
      expect(player.position[1]).toBeCloseTo(0, 1)
      return player.position
    }
    const [x, , z] = await afterChange([10, 0, 10], ['peace', 'war'])
    expect(Math.max(Math.abs(x - 10), Math.abs(z - 10))).toSatisfy((metres) => metres > 3 && metres < 5)
    expect((await afterChange([0, 0, 46], ['war']))[2]).toSatisfy((shore) => shore > 38 && shore <= 40)
    expect((await afterChange([20, 0, 0], ['peace']))[0]).toBe(20)
  },
)

test('a new bake keeps the layers that are on, and drops those that have gone', async () => {
  const { bake: bakeAgain, write } = await project(files())
  const page = await openWorld(await bakeAgain())
  await page.until(page.world.setLayers(['war']))
  const after = async (settings) => {
    await write({ 'world.json': { ...SETTINGS, ...settings } })
    const next = await bakeAgain()
    expect(next.sources.filter(({ cached }) => !cached)).toEqual([])
    await page.redeploy(next)
    const { layers, occupied } = await page.settled()
    return [layers, occupied]
  }
  expect(await after({ exitDelay: 2 })).toEqual([['war'], ['road0', 'ruins']])
  expect(await after({ zones: { ...SETTINGS.zones, ruins: { layer: 'fire' } } })).toEqual([[], ['road0']])
  expect(await after({ layers: ['peace', 'war'] })).toEqual([['war'], ['road0', 'ruins']])
})

test('coming layers always get the memory for what they draw, and for their neighbours only if some is left', () => {
  const request = (id, target) => ({
    kind: 'closeup',
    id,
    layer: 'war',
    target,
    priority: 0,
    asset: { memory: 10 * MB, shared: {} },
  })
  const none = new Set()
  const situation = {
    zones: new Map(),
    observers: [],
    occupied: none,
    pinned: none,
    resident: none,
    shown: [],
    next: null,
  }
  const coming = [request('next door', 'ready'), request('underfoot', 'attached')]
  const within = (memoryMB) =>
    [...plan({ ...situation, memoryMB, coming }).requests.values()].map(({ id, target }) => `${id} ${target}`)
  expect(within(25)).toEqual(['underfoot ready', 'next door ready'])
  expect(within(15)).toEqual(['underfoot ready'])
  expect(within(5)).toEqual(['underfoot ready'])
})

test('a path leads to the entrance that is on, and nowhere if none is', async () => {
  const withEnd = (model, name, at) => {
    if (name.endsWith('exit')) model.box(name, [2, 3, 2], at)
    else model.add(name, null, { at })
    return model
  }
  const baked = await bake({
    ...files(),
    'road3.glb': withEnd(ground(240), 'home-exit', [240, 1, 20]),
    'village.glb': withEnd(village(), 'home-entrance', [1, 0, 1]),
    'ruins.glb': withEnd(ruins(), 'home-entrance', [2, 0, 2]),
  })
  expect(baked.sources.flatMap(({ pathFaults }) => pathFaults)).toEqual([])
  const page = await openWorld(baked, { at: [240, 2, 0] })
  for (const [layers, ends] of [
    [['peace'], ['village']],
    [['war'], ['ruins']],
    [['peace', 'war'], ['ruins']],
    [[], []],
  ]) {
    await page.until(page.world.setLayers(layers))
    expect(page.world.zones.get('road3').exits.map(({ to }) => to.zone)).toEqual(ends)
  }
})
