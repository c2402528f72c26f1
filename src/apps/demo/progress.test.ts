import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import save from '../../../fixtures/island-save.json' with { type: 'json' }
import { progressOf, SHELLS } from './progress.ts'
import { STEW_MUSHROOMS, wordsOf } from './things/lines.ts'

function nodesOf(zone) {
  const glb = readFileSync(`zones/${zone}.glb`)
  return JSON.parse(glb.toString('utf8', 20, 20 + glb.readUInt32LE(12))).nodes
}

const NOTHING = progressOf([])

test('a finished save of the first release counts in full, and each of its keys still names one thing', () => {
  const progress = progressOf(save.entries)
  expect({ ...progress, shells: progress.shells.length }).toEqual({ shells: SHELLS, mushrooms: 7, hasStew: true })
  for (const { zone, key, value } of save.entries) {
    const extras = value === true ? { pot: STEW_MUSHROOMS } : { pickup: value.replace('took a ', '') }
    expect(
      nodesOf(zone).filter(({ name }) => name === key),
      `${zone} ${key}`,
    ).toMatchObject([{ extras }])
  }
})

test.each([
  ['forest', 'Cook', { mushrooms: 2 }, /needs 1 more/],
  ['forest', 'Cook', { mushrooms: 4 }, /Bring them to the pot/],
  ['forest', 'Cook', { mushrooms: 3, hasStew: true }, /stew, thanks to you/],
  ['beach', 'Beachcomber', { shells: ['beach'] }, /You took the shell/],
  ['harbour', 'Harbour master', { shells: ['cove', 'cave'] }, /2 of the shells, and 6 to go/],
  ['harbour', 'Harbour master', progressOf(save.entries), /Every last shell/],
])('in %s, the %s follows what has happened (%#)', (zone, villager, progress, words) => {
  const { says } = nodesOf(zone).find(({ extras }) => extras?.villager === villager).extras
  expect(wordsOf(villager, says, NOTHING)).toBe(says)
  expect(wordsOf(villager, says, { ...NOTHING, ...progress })).toMatch(words)
})
