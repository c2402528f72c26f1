import { readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { expect, test } from 'vitest'
import { bake, ground, project } from '../../../fixtures/bake.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { meets } from '../../match/rules/areas.ts'
import { readRulebook } from '../../match/rules/rulebook.ts'
import { importRules } from './bundle-rules.ts'

const mode = (body) => `import { defineMode } from 'seamwalk/game'\nexport default defineMode({ ${body} })`
const TEAMS = "teams: [{ name: 'Attack', goal: '', sizes: { 3: 2 } }, { name: 'Defend', goal: '', sizes: { 3: 1 } }]"
const inModes = (files) => ({
  'a.glb': ground(),
  ...Object.fromEntries(Object.entries(files).map(([name, file]) => [`../modes/${name}`, file])),
})
const rulebookOf = async ({ manifest: { game }, store }) =>
  readRulebook(await importRules(readFileSync(join(store, game.rules))), game.scenes)
function spawning(extras) {
  const scene = createModel()
  scene.add('Post-spawn', null, { extras })
  return scene
}

test('modes, scenes and distributors are found as people save them, and a scene is no zone', async () => {
  const scene = createModel()
  scene.add('ATTACK-spawn.001', null, { at: [1, 0, 0] })
  scene.add('Post-Spawn', null, { extras: { Team: 'defend', Priority: '2', enemy_radius: 7 } })
  scene.add('Wedge-trigger', null, { at: [10, 1, 0], turn: Math.PI / 4, extras: { points: 3 } })
  const world = await bake(
    inModes({
      "Zoë's #1.ts": `\ufeff${mode(`${TEAMS}, distributor: 'by age', title: TITLE`)}\r\nimport { TITLE } from './_shared.ts'\r\n`,
      "zoë's #1.GLB": scene,
      '_shared.ts': 'export const TITLE: string = "Siege"',
      'notes.test.ts': 'throw 1',
      '._junk.ts': '\0',
      'distributors/by age.ts': 'export default () => []',
    }),
  )
  const rulebook = await rulebookOf(world)
  expect([[...rulebook.keys()], world.zones.map(({ id }) => id)]).toEqual([['lobby', "Zoë's #1"], ['a']])
  const { volumes, ...rules } = rulebook.get("Zoë's #1")
  expect(rules).toMatchObject({
    title: 'Siege',
    distributor: { name: 'by age' },
    spawns: [
      { team: 'Attack', position: [1, 0, 0], priority: 0, enemyRadius: 0 },
      { team: 'Defend', priority: 2, enemyRadius: 7 },
    ],
  })
  expect(volumes).toMatchObject([{ name: 'Wedge', properties: { points: 3 } }])
  expect(
    [
      [11.3, 0, 0],
      [10.9, 0, 0.9],
      [10, 3, 0],
    ].map((at) => meets(volumes[0], at, at)),
  ).toEqual([true, false, false])
  expect(world.files).toEqual(
    expect.arrayContaining([world.manifest.game.rules, world.manifest.game.scenes[0].asset.file]),
  )
})

test.each([
  [
    { 'm.ts': mode(TEAMS.replace('3: 1', '3: 2')) },
    /Mode "m" has teams that add up to 4 for 3 players \(Attack 2, Defend 2\)/,
  ],
  [{ 'm.ts': mode('ronds: 3') }, /m\.ts: unknown key "ronds"\. Did you mean "rounds"/],
  [{ 'm.ts': mode("rounds: '3'") }, /m\.ts: "rounds": expected number/],
  [{ 'm.ts': '\n\nexport default {' }, /m\.ts, line 3: /],
  [{ 'm.ts': 'import "node:fs"' }, /m\.ts, line 1: Could not resolve "node:fs"/],
  [{ 'm.ts': 'export const a = 1' }, /m\.ts does not export a mode/],
  [{ 'm.ts': mode("distributor: 'fair'") }, /names the distributor "fair"\. There are: random, balanced/],
  [{ 'm.ts': mode(''), 'M.js': mode('') }, /would both be/],
  [
    { 'race.ts': mode(''), 'rase.glb': ground() },
    /rase\.glb is a scene with no rase\.ts beside it\. Did you mean "race"/,
  ],
  [{ 'm.ts': mode(TEAMS), 'm.glb': spawning({ team: 'Atack' }) }, /no team "Atack", which its spawn "Post" is for/],
  [{ 'm.ts': mode(TEAMS), 'm.glb': spawning({ team: 'Attack' }) }, /no spawn that team "Defend" may use/],
  [
    { 'm.ts': mode(''), 'm.glb': spawning({ priority: 'high' }) },
    /m\.glb: the priority of "Post-spawn" is not a number/,
  ],
  [{ 'm.ts': mode(''), 'm.glb': '' }, /m\.glb is empty/],
])('fault %# is refused by name', async (files, message) => {
  await expect(bake(inModes(files))).rejects.toMatchObject({
    name: 'BakeError',
    message: expect.stringMatching(message),
  })
})

test("the rules are published without the author's comments and paths, and with their packages' licences", async () => {
  const imports = "import size from 'sized'\nimport title from './PRIVATE/title.cjs'\n"
  const later = "function setup() { return [/* PRIVATE */ import('./PRIVATE/later.ts')] }\n"
  const { bake: bakeIt, root } = await project({
    ...inModes({
      'm.ts': `/*! PRIVATE */\n// @license PRIVATE\n${imports}${later}${mode('title: title + setup.name, rounds: size')}`,
      'PRIVATE/title.cjs': '//! PRIVATE\nmodule.exports = "Siege "',
      'PRIVATE/later.ts': 'export const made = Date.now()',
    }),
    '../node_modules/sized/index.js': '/*!\n * Licence of\nsized\n */\nmodule.exports = 2',
  })
  const world = await bakeIt()
  const code = readFileSync(join(world.store, world.manifest.game.rules), 'utf8')
  for (const text of ['PRIVATE', 'node_modules', basename(root)]) expect(code).not.toContain(text)
  expect(code).toMatch(/Licence of\s+sized/)
  expect((await rulebookOf(world)).get('m')).toMatchObject({ title: 'Siege setup', rounds: 2 })
})

test('two folders bake to one build, and under a dev server a faulty mode leaves the map whole', async () => {
  const files = inModes({ 'm.ts': mode('rounds: 2') })
  const { bake: again, write } = await project(files)
  expect((await again()).manifest).toEqual((await bake(files)).manifest)
  await write({ '../modes/m.ts': '{' })
  expect(await again({ tolerant: true })).toMatchObject({
    zones: [{ id: 'a' }],
    faults: [expect.stringContaining('m.ts')],
  })
})
