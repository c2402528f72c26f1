import { join } from 'node:path'
import { setImmediate as nextTask } from 'node:timers/promises'
import { Group } from 'three'
import { expect, onTestFinished, test, vi } from 'vitest'
import { bake, ground } from '../../fixtures/bake.ts'
import { openWorld } from '../../fixtures/headless.ts'
import { game } from '../../fixtures/match.ts'
import { crossingOf, lengthOf, walledYard } from '../../fixtures/navigation.ts'
import { createModel } from '../../scripts/art/model.ts'
import { distance } from '../format/space.ts'
import { serverWorldOf } from '../tools/cli/serve.ts'
import { openLocalTransport } from './client/local-transport.ts'
import { gameWithTransport } from './game.ts'

const TICK = 0.05
const SPEED = 5
const [WEST, EAST] = [-10, 10].map((x) => [x, 0, 0])
/** The wall of `walledYard` has its gap from Z = 10 to 12. */
const IN_GAP = expect.closeTo(11, -0.3)
const highestOf = (trail) => Math.max(...trail.map(([, y]) => y))
const serve = async (files = {}) => serverWorldOf(await bake({ 'yard.glb': walledYard(), ...files }))

/** A match with one bot. Its clock stands still while a route is planned, and the answer then takes `lateTicks`. */
function playOn({ findBotRoute }, steer, { at = WEST, lateTicks = 0, solids, ...mode } = {}) {
  const asked = []
  let ticks = 0
  function findLate(from, to) {
    const route = findBotRoute(from, to)
    return new Promise((resolve) => asked.push({ route, due: ticks + lateTicks, resolve }))
  }
  const rules = {
    bots: 2,
    spawns: [{ position: at }],
    round: (round) => ({ steer: (bot) => steer(bot, round) }),
    ...mode,
  }
  const options = { people: 1, findBotRoute: findBotRoute && findLate, modeScenes: { m: { solids } } }
  const played = game(rules, options).play()
  const bot = played.manager.slots.find(({ isBot }) => isBot)
  bot.position = at
  async function run(seconds) {
    const trail = [bot.position]
    for (let i = 0; i < Math.round(seconds / TICK); i++, ticks++) {
      played.manager.tick(TICK)
      trail.push(bot.position)
      for (const { route, due, resolve } of asked) {
        await route.catch(() => {})
        if (due === ticks) resolve(route)
      }
      await nextTask()
    }
    expect([played.errors, played.manager.match.phase]).toEqual([[], 'playing'])
    return trail
  }
  return { bot, asked, run }
}

test('on a server, a bot goes round a wall at its speed, also in a chase and when routes come late', async () => {
  const server = await serve()
  const { run, asked } = playOn(server, () => ({ to: EAST, speed: SPEED }))
  const start = await run(5)
  const trail = [...start, ...(await run(2))]
  expect([crossingOf(trail), trail.at(-1)]).toEqual([IN_GAP, EAST.map((value) => expect.closeTo(value, 5))])
  expect(lengthOf(start)).toBeCloseTo(5 * SPEED, -0.1)
  expect(highestOf(trail)).toBeLessThan(0.2)
  const requests = asked.length
  await run(5)
  expect(asked).toHaveLength(requests)

  for (const lateTicks of [0, 6]) {
    const preyAt = (seconds) => [10 + 5 * Math.sin(seconds / 2), 0, 5 * Math.cos(seconds / 2)]
    const chase = playOn(server, (_, { elapsed }) => ({ to: preyAt(elapsed), speed: SPEED }), { lateTicks })
    const trail = await chase.run(14)
    expect(crossingOf(trail)).toEqual(IN_GAP)
    expect(lengthOf(trail.slice(0, 101))).toBeGreaterThan(0.85 * 5 * SPEED)
    expect(Math.min(...trail.map((place, i) => distance(place, preyAt(i * TICK))))).toBeLessThan(0.01)
    expect(chase.asked.length).toBeLessThanOrEqual(14 * 5)
  }
})

test('a bot walks to below a goal in the air, touches it once, and stays on the ground', async () => {
  const goal = [10, 2, 0]
  const trail = await playOn(await serve(), () => ({ to: goal, speed: SPEED })).run(9)
  expect(crossingOf(trail)).toEqual(IN_GAP)
  expect(highestOf(trail.filter(([x]) => x < 9.99))).toBeLessThan(0.2)
  expect(trail.filter((place) => distance(place, goal) < 1e-6)).toHaveLength(1)
  expect(highestOf(trail.slice(-20))).toBeLessThan(0.2)
})

test('a bot goes round a wall to a mound of its scene, and stays on top', async () => {
  const [top, solids] = [[10, 1, 0], [{ min: [8, 0, -2], max: [12, 1, 2] }]]
  const trail = await playOn(await serve(), () => ({ to: top, speed: SPEED }), { solids }).run(9)
  expect([crossingOf(trail), distance(trail.at(-1), top)]).toEqual([IN_GAP, expect.closeTo(0, 5)])
})

test('a mode that steers to each corner in turn, or by small steps, plays as it does with no navmesh', async () => {
  const server = await serve()
  // One is too near the wall for the navmesh, and one is in the air.
  const corners = [[-0.3, 0, 8], [-1, 0, 11], [2, 1, 11], EAST]
  async function secondsOn(world) {
    let [next, seconds] = [0, Infinity]
    function steer({ position }, { elapsed }) {
      if (next < corners.length && distance(position, corners[next]) < 0.001 && ++next === corners.length)
        seconds = elapsed
      return next < corners.length && { to: corners[next], speed: SPEED }
    }
    await playOn(world, steer).run(9)
    return seconds
  }
  expect(await secondsOn(server)).toBeCloseTo(await secondsOn({}), -0.3)
  const northwards = ({ position: [x, y, z] }) => ({ to: [x, y, z - 0.5], speed: SPEED })
  expect((await playOn(server, northwards).run(3)).at(-1)[2]).toBeCloseTo(-3 * SPEED, 0)
})

test('a bot goes straight where the navmesh cannot serve, and no failure stops its match', async () => {
  const scene = createModel()
  scene.box('Floor', [30, 1, 6], [0, 2.5, 0])
  const [yard, cellar] = [walledYard(), ground(300, 0, 20)]
  yard.box('stairs-exit', [2, 2, 2], [-10, 1, 15])
  cellar.add('stairs-entrance', null, { at: [300, 0, 5] })
  const files = {
    'yard.glb': yard,
    'cellar.glb': cellar,
    '../modes/m.ts': 'export default {}',
    '../modes/m.glb': scene,
  }
  const baked = await bake(files)
  const server = await serverWorldOf(baked)
  const { solids } = server.rulebook.get('m')
  const log = vi.spyOn(console, 'error').mockImplementation(() => {})
  onTestFinished(() => log.mockRestore())
  const cases = {
    'no map': [{}],
    'told to': [server, { straight: true }],
    'another world': [server, {}, { world: 'arena' }],
    'on its scene': [server, { to: [10, 3, 0] }, { at: [-10, 3, 0], solids }],
    'down a slope of its scene': [server, { to: [10, 2.2, 0] }, { at: [-10, 3, 0], solids }],
    'only a path leads there': [server, { to: [300, 0, 0] }],
    'no answer': [server, {}, { lateTicks: Infinity }],
    'a missing file': [await serverWorldOf({ ...baked, manifest: { ...baked.manifest, navmesh: 'gone.nav' } })],
  }
  for (const [name, [world, steering, options]] of Object.entries(cases)) {
    const trail = await playOn(world, () => ({ to: EAST, speed: SPEED, ...steering }), options).run(7)
    expect([crossingOf(trail), trail.at(-1)[0] > 9.9], name).toEqual([0, true])
  }
  expect(log).toHaveBeenCalledOnce()
})

test('a bot that is respawned plans again from there', async () => {
  const { bot, run } = playOn(await serve(), () => ({ to: EAST, speed: SPEED }))
  await run(4)
  bot.position = [-10, 0, -10]
  expect(crossingOf(await run(8))).toEqual(IN_GAP)
})

test('a page fetches the navmesh when a bot first has to move, and its bots follow a new bake', async () => {
  const mode = `export default {
    bots: 2,
    seconds: { intro: 0, countdown: 0 },
    spawns: [{ position: [-10, 0, 0] }, { position: [-10, 0, -3] }],
    round: (round) => ({ steer: (bot) => ({ to: round.elapsed < 1 ? bot.position : [10, 0, 0], speed: 10 }) }),
  }`
  const bakeWith = (yard) => bake({ 'yard.glb': yard, '../modes/m.ts': mode })
  const baked = await bakeWith(walledYard())
  const trail = []
  function openTransport({ world, onDelta, ...options }) {
    // Node imports no module over HTTP.
    const modes = { ...world.modes, rulesUrl: join(baked.store, baked.manifest.game.rules) }
    function record(delta) {
      trail.push(...(delta.poses ?? []).map(({ position }) => position))
      onDelta(delta)
    }
    // The match's clock stands still while a route is planned, or a slow disk would send the bot straight.
    let planning = 0
    function findRoute(...args) {
      planning++
      return options
        .openNavigation()
        .then((navigation) => navigation.findRoute(...args))
        .finally(() => planning--)
    }
    const openNavigation = async () => ({ findRoute })
    const transport = openLocalTransport({ ...options, world: { ...world, modes }, onDelta: record, openNavigation })
    return { ...transport, tick: (seconds) => planning > 0 || transport.tick(seconds) }
  }
  const page = await openWorld(baked, { with: 'player' })
  const context = { measureText: () => ({ width: 100 }), roundRect() {}, fill() {}, fillText() {} }
  vi.spyOn(document, 'createElement').mockReturnValue({ style: {}, append() {}, getContext: () => context })
  page.world.addPlugin(gameWithTransport(openTransport, { avatar: () => ({ object: new Group() }) }))
  async function start() {
    await page.settled()
    await page.until(page.world.game().start('m'))
    await page.until(() => page.world.game().snapshot().phase === 'playing')
    trail.length = 0
  }
  async function crossing() {
    await page.until(() => trail.at(-1)?.[0] > 2)
    return crossingOf(trail)
  }
  await start()
  await page.wait(0.8)
  expect(page.site.requests.filter((file) => file.endsWith('.nav'))).toEqual([])
  expect(await crossing()).toEqual(IN_GAP)
  await page.redeploy(await bakeWith(walledYard(-12, -10)))
  await start()
  expect(-(await crossing())).toEqual(IN_GAP)
})
