import { expect, test } from 'vitest'
import { createCameraControllers } from './camera-controllers.ts'

test('controllers run in one order, whichever was set first', () => {
  const controllers = createCameraControllers()
  const order = []
  for (const owner of ['cutscene', 'fixed', 'player', 'mode']) controllers.set(owner, () => order.push(owner))
  controllers.update(null, 0)
  expect(order).toEqual(['player', 'mode', 'cutscene', 'fixed'])
})

test('the removal of a controller that was replaced leaves its successor', () => {
  const controllers = createCameraControllers()
  const remove = controllers.set('mode', () => {})
  controllers.set('mode', () => {})
  remove()
  expect(controllers.has('mode')).toBe(true)
})
