import { expect, test } from 'vitest'
import { CAST, placeAt } from './cast.ts'
import { Itinerary } from './itinerary.ts'

const [CARTER] = CAST

function begin(values = new Map()) {
  const goals = []
  let end = null
  const agent = {
    goTo(to) {
      goals.push(CARTER.stops.find((_, i) => String(placeAt(CARTER, i)) === String(to)))
      return new Promise((resolve, reject) => {
        end = (result) => (result instanceof Error ? reject(result) : resolve(result))
      })
    },
    stop: () => end('superseded'),
  }
  const itinerary = new Itinerary(agent, CARTER, {
    get: (_, key) => values.get(key),
    set: (_, key, to) => values.set(key, to),
  })
  async function wait(seconds, isPlayerNear = false) {
    for (let i = 0; i < seconds; i++) {
      await new Promise(setImmediate)
      itinerary.update(1, isPlayerNear)
    }
  }
  return { itinerary, goals, values, wait, end: (result) => end(result) }
}

test('a walker rests at each stop, and goes on to the next even if a trip has failed', async () => {
  const { goals, wait, end } = begin()
  for (const [trips, result] of ['arrived', 'unreachable', new Error('No file'), 'arrived'].entries()) {
    await wait(CARTER.restSeconds - 1)
    expect(goals).toHaveLength(trips)
    await wait(20)
    end(result)
  }
  expect(goals).toEqual(['fields', 'inn', 'harbour', 'fields'])
})

test('a walker stops for the player, though not for ever, and keeps their goal, also over a reload', async () => {
  const { itinerary, goals, values, wait, end } = begin()
  await wait(CARTER.restSeconds)
  end('arrived')
  await wait(CARTER.restSeconds)
  await wait(3, true)
  expect(itinerary.isWalking).toBe(false)
  await wait(10, true)
  expect(goals).toEqual(['fields', 'inn', 'inn'])

  const reloaded = begin(values)
  await reloaded.wait(1)
  expect(reloaded.goals).toEqual(['inn'])
})
