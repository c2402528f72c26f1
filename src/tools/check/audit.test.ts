import { BoxGeometry, PlaneGeometry, SphereGeometry } from 'three'
import { describe, expect, test } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { longRow, noisyImage, row } from '../../../fixtures/worlds.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { seeded } from '../../../scripts/art/nature.ts'
import { audit } from './audit.ts'

const check = async (files, player) => audit(await bake(files), { mbps: 20, speed: 6, ...player })
function withThings(add, ...where) {
  const model = ground(...where)
  add(model)
  return model
}
const end = (path, x) => (model) => {
  model.add(`${path}-exit`, null, { at: [x + 5, 1, 0] })
  model.add(`${path}-entrance`, null, { at: [x + 2, 0, 0] })
}
async function textured(size, x = 0) {
  const model = ground(x)
  const material = model.material('#fff', await noisyImage(size, x))
  material.getBaseColorTexture().setName('Poster')
  model.add('Sign', model.mesh(new PlaneGeometry(), material), { at: [x, 2, 9] })
  return model
}

/** With a heavy object that an app addresses, which has no coarser level. */
function heavy(x = 0, seed = x) {
  const random = seeded(seed)
  const rock = new SphereGeometry(3, 200, 150)
  const { array } = rock.attributes.position
  for (let i = 0; i < array.length; i++) array[i] += random() * 0.1
  return withThings((model) => model.add('Rock-keep-nocol', model.mesh(rock), { at: [x, 9, 9] }), x)
}

test('sound worlds have no finding', async () => {
  expect(await check(await row(4))).toEqual([])
  expect(await check(Object.fromEntries(Object.entries(longRow()).slice(0, 4)))).toEqual([])
  const grid = Array.from({ length: 9 }, (_, i) => [`${i}.glb`, ground((i % 3) * 80, Math.floor(i / 3) * 80)])
  expect(await check(Object.fromEntries(grid))).toEqual([])
})

test('a hillside that is too steep to walk is no gap in a seam', async () => {
  const beyond = ground(81)
  const bank = new PlaneGeometry(80, 2).rotateY(-Math.PI / 2).rotateZ(-Math.PI / 6)
  beyond.add('Bank', beyond.mesh(bank), { at: [40.5, Math.sqrt(3) / 2, 0] })
  const files = { 'a.glb': ground(), 'b.glb': beyond, 'world.json': { start: 'a' } }
  expect(await check(files)).toMatchObject([{ code: 'no-way-on-foot', object: 'Bank' }])
})

test('a mode’s spawn may stand on the map or on its scene, but not in a wall or over nothing', async () => {
  const scene = createModel()
  scene.box('Raft', [4, 1, 4], [100, -0.5, 0])
  scene.box('Block', [4, 4, 4], [10, 2, 0])
  for (const [name, x] of Object.entries({ Map: 0, Raft: 100, Walled: 10, Lost: 200 }))
    scene.add(`${name}-spawn`, null, { at: [x, 0, 0] })
  const files = (mode) => ({ 'a.glb': ground(), '../modes/m.js': `export default ${mode}`, '../modes/m.glb': scene })
  expect(await check(files('{}'))).toMatchObject([
    { code: 'bad-spawn', zone: '/modes/m', object: 'Walled-spawn', message: expect.stringContaining('inside "Block"') },
    { code: 'bad-spawn', object: 'Lost-spawn' },
  ])
  expect(await check(files('{ world: "arena" }'))).toEqual([])
})

describe('unreachable-zone', () => {
  test('names the zone and the nearest that can be reached', async () => {
    expect(await check({ 'a.glb': ground(), 'b.glb': ground(80), 'far.glb': ground(300) })).toMatchObject([
      {
        code: 'unreachable-zone',
        severity: 'error',
        zone: 'far',
        message: expect.stringContaining('116 m from that of "b"'),
      },
    ])
  })
  test('blames a stray zone, even if it has the only spawn', async () => {
    const joined = { 'b.glb': ground(), 'c.glb': ground(80), 'd.glb': ground(160) }
    expect(await check({ 'a.glb': ground(-300), ...joined })).toMatchObject([{ code: 'unreachable-zone', zone: 'a' }])
    const files = { 'a.glb': withThings((model) => model.add('Spawn', null, { at: [-300, 0, 0] }), -300), ...joined }
    expect(await check(files)).toMatchObject([
      {
        zone: 'a',
        message: expect.stringMatching(/^The world starts in "a".*"b" and the 2 zones joined.*196 m.*"start"/),
      },
    ])
    const ignored = Object.fromEntries([...'bcd'].map((id) => [id, { ignore: ['unreachable-zone'] }]))
    expect(await check({ ...files, 'world.json': { zones: ignored } })).toEqual([])
  })
  test('is not raised behind a path, for scenery, or where it is ignored', async () => {
    const scenery = createModel()
    scenery.box('Peak-nocol', [9, 9, 9], [0, 0, 900])
    const files = {
      'a.glb': withThings(end('door', 0)),
      'inn.glb': withThings(end('Door', 500), 500),
      'peak.glb': scenery,
    }
    expect(
      await check({
        ...files,
        'moon.glb': ground(-900),
        'world.json': { zones: { moon: { ignore: ['unreachable-zone'] } } },
      }),
    ).toEqual([])
  })
})

test('late-arrival says by how much, and follows the bandwidth and the speed', async () => {
  const world = await bake({ 'a.glb': ground(), 'b.glb': ground(80), 'c.glb': heavy(160) })
  const seconds = (world.zones[2].closeup.bytes * 8) / 0.02e6
  const [finding] = (await audit(world, { mbps: 0.02, speed: 6 })).filter(({ zone }) => zone === 'c')
  expect(finding).toMatchObject({ code: 'late-arrival', severity: 'error', position: [120, expect.any(Number), 0] })
  // The download begins at b's trigger, 12 m before b's 80.
  expect(finding.message).toContain(`${(seconds - 92 / 6).toFixed(1)} seconds before its files`)
  expect(await audit(world, { mbps: 0.02, speed: 92 / seconds - 0.01 })).toEqual([])
})

test('late-arrival counts the walk from the start', async () => {
  const near = withThings((model) => model.add('Spawn', null, { at: [25, 0, 0] }))
  expect(await check({ 'a.glb': near, 'b.glb': heavy(80) }, { mbps: 0.2 })).toMatchObject([
    { code: 'late-arrival', zone: 'b', message: expect.stringMatching(/^From the start.*15 m of warning/) },
  ])
})

test('over-budget counts neighbours at their coarsest, and shared meshes once', async () => {
  const settings = { 'world.json': { memoryMB: 2 } }
  expect(await check({ 'a.glb': heavy(), 'b.glb': heavy(80), 'c.glb': heavy(160), ...settings })).toMatchObject([
    { code: 'over-budget', severity: 'error', message: expect.stringMatching(/need 3(\.\d+)? MB at their coarsest/) },
  ])
  expect(await check({ 'a.glb': heavy(), 'b.glb': heavy(80, 0), 'c.glb': heavy(160, 0), ...settings })).toEqual([])
})

test('reduced-detail says where the budget blurs the picture, and what would do', async () => {
  const model = ground()
  const floor = new PlaneGeometry(20, 20).rotateX(-Math.PI / 2).translate(0, 0.01, 0)
  model.add('Mosaic', model.mesh(floor, model.material('#fff', await noisyImage(1024, 1))))
  model.add('Spawn', null, { at: [0, 0, 30] })
  expect(await check({ 'a.glb': model })).toEqual([])
  expect(await check({ 'a.glb': model, 'world.json': { memoryMB: 1 } })).toMatchObject([
    {
      code: 'reduced-detail',
      severity: 'warning',
      position: [0, 0, 30],
      message: expect.stringMatching(/needs 5\.\d+ MB, and "memoryMB" is 1\. So a texel is up to [\d.]+ pixels/),
    },
  ])
})

describe('see-through', () => {
  /** A gatehouse at x = 100, which its authored blockout may have whole, or without its back wall. */
  function gate(hasBackWall) {
    return withThings((model) => {
      for (const side of ['CL', 'BL']) {
        const parent = model.add(`Gate-${side}`, null)
        const wall = (name, size, at) => model.add(name, model.mesh(new BoxGeometry(...size)), { at, parent })
        for (const z of [-8, 8]) wall('Side', [10, 12, 1], [100, 6, z])
        if (side === 'CL' || hasBackWall) wall('Back wall', [1, 12, 16], [105, 6, 0])
      }
    }, 80)
  }
  test('names the object, and the place that it is seen from', async () => {
    const findings = await check({ 'a.glb': ground(), 'b.glb': gate(false) })
    expect(findings).toMatchObject([
      { code: 'see-through', zone: 'b', object: 'Back wall', message: expect.stringMatching(/^From \[.*\] in "a"/) },
    ])
    expect(findings[0].position[0]).toBeCloseTo(104.5)
  })
  test('is not raised where the blockout is whole, or where nobody can see the hole', async () => {
    expect(await check({ 'a.glb': ground(), 'b.glb': gate(true) })).toEqual([])
    const walled = withThings((model) => model.box('Town wall', [1, 60, 400], [39.4, 30, 0]))
    const findings = await check({
      'a.glb': walled,
      'b.glb': gate(false),
      'world.json': { zones: { a: { split: false } } },
    })
    expect(findings.filter(({ code }) => code === 'see-through')).toEqual([])
  })
})

test('broken-path names the object, and suggests a partner that is misspelt', async () => {
  const findings = await check({ 'a.glb': withThings(end('cove', 0)), 'b.glb': withThings(end('cave', 80), 80) })
  expect(findings).toHaveLength(4)
  expect(findings[0]).toMatchObject({
    code: 'broken-path',
    severity: 'error',
    zone: 'a',
    message: expect.stringMatching(/^"cove-exit" has no "cove-entrance" in any other zone.*"cave-entrance"/),
  })
  const three = {
    'a.glb': withThings(end('x', 0)),
    'b.glb': withThings(end('x', 80), 80),
    'c.glb': withThings(end('x', 160), 160),
  }
  expect((await check(three))[0].message).toContain('could lead to "b" or "c"')
})

test.each([
  ['over nothing', [60, 0, 0], 'has nothing solid below it'],
  ['inside a block', [10, 0, 10], 'is inside "Block"'],
  ['cut by a thin wall', [-10, 0, 0], 'is inside "Fence"'],
  ['inside a hull', [10, 0, -20], 'is inside "Rock-convcol"'],
  ['under a roof', [-20, 0, 20], null],
  ['a little above the ground', [0, 3, 0], null],
])('a spawn %s', async (_, at, fault) => {
  const model = withThings((each) => {
    each.box('Block', [6, 6, 6], [10, 3, 10])
    each.box('Rock-convcol', [6, 6, 6], [10, 2, -20])
    each.box('Fence', [0.1, 2, 9], [-10, 1, 0])
    each.add('Roof', each.mesh(new PlaneGeometry(9, 9).rotateX(-Math.PI / 2)), { at: [-20, 3, 20] })
    each.add('Start-spawn', null, { at })
  })
  const expected = {
    code: 'bad-spawn',
    severity: 'error',
    object: 'Start-spawn',
    message: expect.stringContaining(fault ?? ''),
  }
  expect(await check({ 'a.glb': model })).toMatchObject(fault ? [expected] : [])
})

describe('warns of', () => {
  function raised(by) {
    const model = createModel()
    model.box('Ground', [80, 1, 80], [80, by - 0.5, 0])
    return model
  }
  function tiny() {
    const model = createModel()
    model.box('House', [0.08, 0.03, 0.1], [0, 0, 0])
    return model
  }
  const many = (count, add) => withThings((model) => Array.from({ length: count }, (_, i) => add(model, i)))
  const one = (add) => () => ({ 'a.glb': withThings(add) })
  test.each([
    [
      'outside-trigger',
      one((model) => model.add('Half-trigger', null, { at: [-20, 0, 0], scale: [20, 9, 40] })),
      /About 3200 m².*"Ground"/,
    ],
    [
      'seam-gap',
      () => ({ 'a.glb': ground(), 'b.glb': ground(80.4) }),
      /"a" \("Ground"\) meets that of "b" with a gap of up to 0.40/,
    ],
    ['seam-step', () => ({ 'a.glb': ground(), 'b.glb': raised(0.8) }), /a step of 0.80 m at \[40, 0, /],
    ['large-texture', async () => ({ 'a.glb': await textured(2100) }), /"Poster" is 2100 × 2100/],
    [
      'many-lights',
      () => ({ 'a.glb': many(9, (model, i) => model.light('Lamp', [i, 2, 0], '#fff', 1)) }),
      /9 point lights/,
    ],
    [
      'many-draws',
      () => ({ 'a.glb': many(160, (model, i) => model.box('Crate-keep', [0.1, 0.1, 0.1], [i / 5, 0, 9])) }),
      /161 draws/,
    ],
    ['wrong-scale', () => ({ 'a.glb': tiny() }), /0.10 m across/],
    [
      'wrong-scale',
      () => ({ 'a.glb': ground(0, 0, 80_000), 'world.json': { zones: { a: { split: false } } } }),
      /millimetres/,
    ],
    ...['Wall-nocoll', 'Wall-collision', 'Wall-col2', 'Wall_col_01', 'Tower-BL', 'Main-entrance'].map((name) => [
      'near-tag',
      one((model) => model.box(name, [1, 1, 1], [9, 0, 9])),
      name,
    ]),
    ...['Start_spawn', 'Spwan', 'Yard-triger'].map((name) => ['near-tag', one((model) => model.add(name, null)), name]),
  ])('%s', async (code, files, message) => {
    expect(await check(await files())).toMatchObject([
      { code, severity: 'warning', zone: 'a', message: expect.stringMatching(message) },
    ])
  })

  test('no kerb, no cliff, no prop over a border, and no ordinary name', async () => {
    const model = withThings((each) => {
      each.box('Crate', [3, 1, 3], [40, 0.5, 2.5])
      const cube = each.mesh(new BoxGeometry())
      for (const name of ['Wheel_BL', 'Gun_Trigger', 'Ant-colony', 'Ice-cool', 'Bar-stool', 'Prawn'])
        each.add(name, cube, { at: [9, 0, 9] })
    })
    model.add('Spawn', null)
    for (const height of [0.3, -9]) expect(await check({ 'a.glb': model, 'b.glb': raised(height) })).toEqual([])
  })
})
