import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { isSky, shareOf } from './support/pictures.ts'
import { expect, test } from './support/test.ts'

test('each lane is visible and solid as its tags say', async ({ publish, world }) => {
  const { spawn, lanes } = JSON.parse(readFileSync('fixtures/lanes.json', 'utf8'))
  const { player } = await world.open(await publish(resolve('fixtures/lanes.glb')))
  expect(player.position.map((value) => Math.round(value) + 0)).toEqual(spawn)
  const found = []
  for (const { z, object } of lanes) {
    await world.travel([7, 0, z])
    const solid = (await world.walkTo([13, 0, z], 8)) === 'blocked'
    // From the ground, looking up the obstacle's face: without it, there is only sky.
    const sky = await shareOf(await world.picture([8.6, 0.1, z], [10, 1.2, z]), isSky)
    found.push({ object, solid, visible: sky < 0.9 })
  }
  expect(found).toEqual(lanes.map(({ object, solid, visible }) => ({ object, solid, visible })))
})
