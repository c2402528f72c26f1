import { expect, test } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { walledYard } from '../../../fixtures/navigation.ts'
import { distance } from '../../format/space.ts'
import { openFileStore } from '../file-store.ts'
import { Grounds } from './grounds.ts'

const groundsOf = ({ manifest, store }, options) => Grounds.open(manifest.navmesh, openFileStore(store), options)

test('ground that joins across files, sectors and pages is one, and ends only at its rim', async () => {
  const baked = await bake({ 'a.glb': ground(170, 60, 60), 'b.glb': ground(230, 60, 60), 'c.glb': ground(280, 60, 20) })
  const grounds = await groundsOf(baked)
  const [large, small] = grounds.all
  expect(grounds.all.map(({ area }) => Math.round(area / 400))).toEqual([18, 1])
  expect(large.sectors).toHaveLength(4)
  expect((await grounds.near([145, 0, 35]))[0].ground).toBe(large)
  expect((await grounds.near([280, 0, 66]))[0].ground).toBe(small)
  let rim = 0
  for await (const { boundary } of grounds.polygonsOf(large)) for (const ends of boundary) rim += distance(...ends)
  expect(rim).toBeCloseTo(357, -1)
})

test('a door parts two grounds, unless doors count as open', async () => {
  const yard = walledYard()
  yard.box('Door', [0.2, 2.2, 2], [0, 1.1, 11]).setExtras({ addressable: true })
  const baked = await bake({ 'yard.glb': yard })
  async function areJoined(options) {
    const grounds = await groundsOf(baked, options)
    return (await grounds.near([-5, 0, 0]))[0].ground === (await grounds.near([5, 0, 0]))[0].ground
  }
  expect([await areJoined(), await areJoined({ doorsOpen: true })]).toEqual([false, true])
})
