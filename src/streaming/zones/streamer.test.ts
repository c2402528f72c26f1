import fc from 'fast-check'
import { expect, test } from 'vitest'
import { boxDistance, grow, pointBox, union } from '../../format/space.ts'
import { createEmitter } from '../state/events.ts'
import { createWorldStore } from '../state/store.ts'
import { TravelController } from '../travel/travel-controller.ts'
import { createObserver } from './occupancy.ts'
import { MB } from './plan.ts'
import { Streamer } from './streamer.ts'
import { createZoneGraph } from './zone-graph.ts'

const SIDE = 6
const asset = (file, megabytes) => ({ file, bytes: 1000, memory: megabytes * MB, shared: {} })
const flush = () => new Promise(setImmediate)

/** A grid of 80 m zones, a page to each row, with a loader whose every load the test finishes or fails by hand. */
function simulate(settings = {}) {
  const zones = Array.from({ length: SIDE * SIDE }, (_, i) => {
    const [x, z] = [i % SIDE, Math.floor(i / SIDE)]
    const bounds = grow(pointBox([x * 80, 0, z * 80]), 40)
    return {
      id: `${x},${z}`,
      bounds,
      triggerBounds: grow(bounds, 12),
      closeup: asset(`c${i}`, 10),
      blockout: asset(`b${i}`, 0),
    }
  })
  for (const zone of zones)
    zone.neighbours = zones
      .filter((other) => other !== zone && boxDistance(zone.triggerBounds, other.triggerBounds) === 0)
      .map(({ id }) => id)
  const rows = Array.from({ length: SIDE }, (_, z) => zones.slice(z * SIDE, (z + 1) * SIDE))
  const manifest = {
    settings: { horizon: 60, exitDelay: 1, memoryMB: 512, ...settings },
    pages: rows.map((row, file) => ({ file, bounds: union(row.map(({ triggerBounds }) => triggerBounds)) })),
    directory: ['directory'],
  }
  const directory = zones.map(({ id, bounds }) => [
    id,
    { zones: [id], bounds, start: { zone: id, position: grow(bounds, -40).min } },
  ])
  const graph = createZoneGraph(manifest, {
    readJson: async (file) => (file === 'directory' ? directory : { zones: rows[file], regions: [] }),
    withColliders: true,
  })

  const [pending, made, violations, heard] = [[], [], [], []]
  const load = (job) =>
    new Promise((resolve, reject) => {
      const life = { key: `${job.request.kind} ${job.request.id}`, state: 'ready' }
      const go = (from, to) => () => {
        if (life.state !== from || (to === 'attached' && life.stale))
          violations.push(`${life.key}: ${life.state} to ${to}`)
        life.state = to
      }
      function finish() {
        made.push(Object.assign(life, { stale: job.signal.aborted }))
        resolve({ attach: go('ready', 'attached'), detach: go('attached', 'ready'), release: go('ready', 'released') })
      }
      pending.push({ job, finish, fail: () => reject(new Error('no luck')) })
    })
  let near = []
  const triggers = {
    keep: (all) => (near = all),
    zonesAt: (at) => near.filter(({ triggerBounds }) => boxDistance(pointBox(at), triggerBounds) === 0),
  }
  const [store, events] = [createWorldStore(), createEmitter((error) => violations.push(error))]
  for (const name of ['enter', 'exit', 'overBudget']) events.on(name, (event) => heard.push({ name, ...event }))
  const streamer = new Streamer({
    graph,
    load,
    triggers,
    onState: store.setState,
    events,
    stream: true,
    memoryMB: ({ memoryMB }) => memoryMB,
  })
  const observers = [createObserver([0, 0, 0])]
  const body = {
    position: () => observers[0].position,
    place: ({ position, zone }) => observers.splice(0, 1, createObserver(position, [zone])),
  }
  const world = {
    url: 'grid',
    streamer,
    locate: (id) => streamer.graph.locate(id),
    isSolid: (id) => streamer.stateOf(id) === 'attached',
    publish: () => store.setState({ ready: true }),
    dispose: () => streamer.dispose(),
    manifest: streamer.graph.manifest,
  }
  const traveller = new TravelController({
    url: 'grid',
    start: () => null,
    openWorld: () => world,
    traveller: () => body,
    onRequest() {},
    store,
    events,
  })
  let now = 0
  async function tick(seconds = 0.1) {
    now += seconds
    traveller.tick(seconds)
    streamer.observers = [...observers]
    streamer.tick(now)
    await flush()
  }
  async function settle() {
    for (let i = 0, calm = 0; calm < 3; i++) {
      if (i > 200) throw new Error('It never settled.')
      for (const each of pending.splice(0)) each.finish()
      await tick(16)
      calm = streamer.isSettled() && !traveller.isTravelling && pending.length === 0 ? calm + 1 : 0
    }
  }
  const inState = (state) => [...store.getState().zones].flatMap(([id, each]) => (each === state ? id : [])).sort()
  return {
    zones,
    streamer,
    traveller,
    observers,
    pending,
    made,
    violations,
    heard,
    tick,
    settle,
    inState,
    travel: (to) => traveller.travel(to),
  }
}

const cell = fc.nat(SIDE - 1)
const actions = fc.array(
  fc.oneof(
    {
      weight: 4,
      arbitrary: fc.record({
        walk: fc.tuple(fc.nat(1), fc.integer({ min: -20, max: 20 }), fc.integer({ min: -20, max: 20 })),
      }),
    },
    { weight: 4, arbitrary: fc.record({ finish: fc.nat(), count: fc.nat(8) }) },
    fc.record({ fail: fc.nat() }),
    fc.record({ wait: fc.nat(30) }),
    fc.record({ travel: fc.tuple(cell, cell) }),
    fc.record({ second: fc.option(fc.tuple(cell, cell)) }),
  ),
  { minLength: 10, maxLength: 80, size: 'max' },
)

async function play(world, script) {
  const travels = []
  for (const { walk, finish, count, fail, wait, travel, second } of script) {
    const take = (index) => world.pending.splice(index % world.pending.length, 1)[0]
    const walker = walk && world.observers[walk[0]]
    if (walker) walker.position = [walker.position[0] + walk[1], 0, walker.position[2] + walk[2]]
    for (let i = 0; i < count; i++) take(finish)?.finish()
    if (fail !== undefined) take(fail)?.fail()
    if (travel) travels.push({ to: String(travel), outcome: world.travel(String(travel)).catch(() => 'failed') })
    if (second !== undefined)
      world.observers.splice(1, 1, ...(second ? [createObserver([second[0] * 80, 0, second[1] * 80])] : []))
    await world.tick(wait === undefined ? 0.1 : wait / 10)
  }
  return travels
}

test('after any walks, travels, delays and failures, occupied zones are attached, their neighbours ready, and no more', async () => {
  const property = fc.asyncProperty(actions, async (script) => {
    const world = simulate()
    const travels = await play(world, script)
    const last = world.traveller.isTravelling && travels.at(-1)
    await world.settle()
    const inside = (observer) =>
      world.zones
        .filter(({ triggerBounds }) => boxDistance(pointBox(observer.position), triggerBounds) === 0)
        .map(({ id }) => id)
    const occupied = new Set(
      world.observers.flatMap((observer) => (inside(observer).length > 0 ? inside(observer) : observer.zones)),
    )
    const neighbours = world.zones.filter(
      ({ id, neighbours }) => !occupied.has(id) && neighbours.some((other) => occupied.has(other)),
    )
    expect(world.inState('attached')).toEqual([...occupied].sort())
    expect(world.inState('ready')).toEqual(neighbours.map(({ id }) => id).sort())
    const alive = world.made.filter(({ key, state }) => key.startsWith('closeup') && state !== 'released')
    expect(alive).toHaveLength(occupied.size + neighbours.length)
    if (last && (await last.outcome) !== 'failed') expect(world.observers[0].zones).toEqual([last.to])
    expect(world.violations).toEqual([])
  })
  await fc.assert(property, { seed: 1, numRuns: 150 })
})

test('whenever it is disposed of, nothing survives, not even a load that finishes later', async () => {
  const property = fc.asyncProperty(actions, async (script) => {
    const world = simulate()
    const travels = await play(world, script)
    world.traveller.dispose()
    expect(world.pending.filter(({ job }) => !job.signal.aborted)).toEqual([])
    for (const each of world.pending) each.finish()
    await Promise.all([flush(), ...travels.map(({ outcome }) => outcome)])
    expect(world.made.filter(({ state }) => state !== 'released')).toEqual([])
    expect(world.violations).toEqual([])
  })
  await fc.assert(property, { seed: 2, numRuns: 150 })
})

async function walkTo(world, x, z) {
  const [observer] = world.observers
  while (observer.position[0] !== x || observer.position[2] !== z) {
    observer.position = [x, 0, z].map(
      (to, axis) => observer.position[axis] + Math.max(-5, Math.min(5, to - observer.position[axis])),
    )
    await world.tick(0.01)
  }
}

test('a zone detaches only after the exit delay, and an observer outside every trigger keeps its last', async () => {
  const world = simulate()
  await walkTo(world, 40, 0)
  await world.settle()
  await walkTo(world, 20, 0)
  await world.tick(0.9)
  expect(world.inState('attached')).toEqual(['0,0', '1,0'])
  await world.tick(0.2)
  expect(world.inState('attached')).toEqual(['0,0'])
  await walkTo(world, -400, 0)
  await world.settle()
  expect(world.inState('attached')).toEqual(['0,0'])
  expect(world.heard.map(({ name, zone }) => `${name} ${zone}`)).toEqual(['enter 0,0', 'enter 1,0', 'exit 1,0'])
})

test('loads start with the occupied zone, then blockouts, then the neighbour ahead', async () => {
  const world = simulate()
  world.observers[0] = { ...createObserver([160, 0, 160]), heading: [0, 0, -1] }
  await world.settle()
  const order = world.made.map(({ key }) => key)
  expect(order[0]).toBe('closeup 2,2')
  expect(order.slice(1, 10).every((key) => key.startsWith('blockout'))).toBe(true)
  expect(order[10]).toBe('closeup 2,1')
})

test('the memory budget gives up the least likely neighbours, never an occupied zone, and reports an overrun', async () => {
  const tight = simulate({ memoryMB: 25 })
  tight.observers[0] = { ...createObserver([160, 0, 160]), heading: [1, 0, 0] }
  await tight.settle()
  expect([tight.inState('attached'), tight.inState('ready')]).toEqual([['2,2'], ['3,2']])
  expect(tight.heard.filter(({ name }) => name === 'overBudget')).toEqual([])
  await walkTo(tight, 200, 200)
  await tight.settle()
  expect([tight.inState('attached').length, tight.inState('ready')]).toEqual([4, []])
  expect(tight.heard.filter(({ name }) => name === 'overBudget')).toEqual([
    { name: 'overBudget', neededMB: 40, memoryMB: 25 },
  ])
})

test('a pinned zone is ready however far off, and only nearby pages of the index are in memory', async () => {
  const world = simulate()
  await world.settle()
  expect(world.streamer.graph.zones.size).toBeLessThanOrEqual(2 * SIDE)
  const unpin = world.streamer.pin(await world.streamer.graph.locate('5,5'))
  await world.settle()
  expect(world.streamer.stateOf('5,5')).toBe('ready')
  unpin()
  await world.settle()
  expect([world.streamer.stateOf('5,5'), world.streamer.graph.zones.has('5,5')]).toEqual(['unloaded', false])
})

test('failures back off, and a travel that keeps failing leaves the traveller where it was', async () => {
  const world = simulate()
  await world.settle()
  const outcome = world.travel('5,5').catch((error) => error.message)
  const attempts = []
  for (let step = 0; world.traveller.isTravelling; step++) {
    await world.tick(0.1)
    for (const each of world.pending.splice(0)) {
      if (each.job.request.reason === 'occupied') attempts.push(step)
      each.fail()
    }
  }
  expect(await outcome).toBe('no luck')
  expect(attempts).toHaveLength(3)
  expect(attempts[2] - attempts[1]).toBeGreaterThan(attempts[1] - attempts[0] + 3)
  await world.settle()
  expect(world.inState('attached')).toEqual(['0,0'])
})
