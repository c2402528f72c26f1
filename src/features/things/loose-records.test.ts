import rapier from '@dimforge/rapier3d-compat'
import { expect, test } from 'vitest'
import { bake } from '../../../fixtures/bake.ts'
import { addBody, openWorld, statesOf } from '../../../fixtures/headless.ts'
import { idOf, slab } from '../../../fixtures/worlds.ts'
import { LooseBodyTracker } from './loose-body.ts'
import { keepLooseRecords, looseEntriesOf } from './loose-records.ts'

const BALLS = { name: 'Ball' }

/** A row of four zones. The first has the named balls, or with null is not there. */
function yard(balls, colour) {
  const zones = [0, 1, 2, 3].map((i) => slab(i * 80, 0, 80, colour))
  for (const name of balls ?? []) zones[0].add(name, null, { at: [name.length, 0.5, 6] })
  return bake(Object.fromEntries(zones.map((model, i) => [`${idOf(i)}.glb`, model]).slice(balls ? 0 : 1)))
}

/** Opens a world with the state that another page has left. */
async function open(baked, at, earlier) {
  const page = await openWorld(await baked, { with: 'physics', at })
  for (const { zone, key, value } of earlier?.world.state.entries() ?? []) page.world.state.set(zone, key, value)
  keepLooseRecords(page.world, BALLS)
  await page.settled()
  return page
}

const ballsOf = (page) => looseEntriesOf(page.world.state.entries(), BALLS)
const idsOf = (page) => ballsOf(page).map(({ id }) => id)

function carryToLastZone(page) {
  for (const { origin, key, record } of ballsOf(page)) {
    page.world.state.set(origin, key, { ...record, zone: 'z03', position: [240, 0.5, 0] })
  }
}

test('a thing that its artist has deleted leaves the save, at home or wherever it was carried', async () => {
  const [both, one] = [yard(['Ball', 'Ball.001']), yard(['Ball'])]
  const first = await open(both)
  expect(idsOf(first)).toEqual(['Ball', 'Ball.001'])
  expect(idsOf(await open(one, undefined, first))).toEqual(['Ball'])

  carryToLastZone(first)
  const far = await open(one, [240, 2, 0], first)
  expect(ballsOf(far)).toMatchObject([{ id: 'Ball', record: { zone: 'z03' } }])
  expect(statesOf(far.handle.snapshot())).toEqual({ attached: ['z03'], ready: ['z02'] })
  expect(idsOf(await open(yard(null), [240, 2, 0], first))).toEqual([])

  // The answer holds until the next bake, so the first zone is not fetched for it again.
  const again = await open(one, [240, 2, 0], far)
  expect(again.site.requests).not.toContain((await one).zones[0].closeup.colliders)
  expect(far.site.requests).toContain((await one).zones[0].closeup.colliders)
})

test('after the state is cleared, each thing is at home again, whether or not it had moved', async () => {
  const page = await open(yard(['Ball', 'Ball.001']))
  const [entry] = ballsOf(page)
  const body = addBody(page, rapier.ColliderDesc.ball(0.5), entry.record.position, [5, 0, 0])
  const tracker = new LooseBodyTracker(page.context, entry)
  page.onFrame = () => tracker.step(body)
  await page.wait(1)
  page.world.state.clear()
  tracker.save()
  await page.wait(0.5)
  expect(ballsOf(page).map(({ record }) => record.position[0])).toEqual([expect.closeTo(4), 8])
  expect(body.translation().x).toBeCloseTo(4)
})
