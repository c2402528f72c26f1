import { expect, test } from 'vitest'
import { CameraControllers } from './camera-controllers.ts'

test('controllers run by priority, whichever came first, and one that throws stops no other', () => {
  const order = []
  const controllers = new CameraControllers((error) => order.push(error))
  for (const priority of [30, undefined, 0]) controllers.add(() => order.push(priority), priority)
  const giveBack = controllers.add(() => {
    throw 'broken'
  }, 20)
  controllers.update(null, 0)
  giveBack()
  controllers.update(null, 0)
  expect(order).toEqual([0, undefined, 'broken', 30, 0, undefined, 30])
})

test('only the orbit of the last controller counts', () => {
  const controllers = new CameraControllers()
  const orbit = { centre: [1, 2, 3], radius: 4 }
  controllers.add(() => orbit, 0)
  const giveBack = controllers.add(() => [1])
  controllers.update(null, 0)
  expect([controllers.orbit, controllers.topPriority]).toEqual([null, 10])
  giveBack()
  controllers.update(null, 0)
  expect([controllers.orbit, controllers.topPriority]).toEqual([orbit, 0])
})
