import { join } from 'node:path'
import { Group } from 'three'
import { expect, test, vi } from 'vitest'
import { siegeProject } from '../../e2e/support/modes.ts'
import { bake } from '../../fixtures/bake.ts'
import { openWorld } from '../../fixtures/headless.ts'
import { CAMERA_PRIORITY } from '../world/api/index.ts'
import { openLocalTransport } from './client/local-transport.ts'
import { gameStatusOf, watchGame } from './client/status.ts'
import { gameWithTransport } from './game.ts'

const SIEGE = `export default {
  teams: [{ name: 'Attack', goal: 'Go.', sizes: { 2: 1 } }, { name: 'Defend', goal: 'Stay.', sizes: { 2: 1 } }],
  bots: 2,
  seconds: { intro: 0.5, countdown: 0.5 },
  round: (round) => ({
    marker: () => [240, 3, 0],
    camera: () => (round.phase === 'intro' ? { position: [240, 30, 20], target: [240, 3, 0] } : null),
  }),
}`

/** Node has no canvas for a name tag. */
function stubCanvas() {
  const context = { measureText: () => ({ width: 100 }), roundRect() {}, fill() {}, fillText() {} }
  vi.spyOn(document, 'createElement').mockReturnValue({ style: {}, append() {}, getContext: () => context })
}

test('a match is played with no React, and has the camera only while its mode has a shot', async () => {
  const baked = await bake({ ...siegeProject(), '../modes/siege.ts': SIEGE })
  // Node imports no module over HTTP.
  const rulesUrl = join(baked.store, baked.manifest.game.rules)
  const openTransport = ({ world, ...options }) =>
    openLocalTransport({ ...options, world: { ...world, modes: { ...world.modes, rulesUrl } } })
  const avatars = new Set()
  function avatar() {
    const object = new Group()
    avatars.add(object)
    return { object, dispose: () => avatars.delete(object) }
  }
  const page = await openWorld(baked, { with: 'player' })
  const { world, scene } = page
  stubCanvas()
  const phases = new Set()
  watchGame(world, ({ match }) => phases.add(match?.phase))
  const plugin = gameWithTransport(openTransport, { name: 'Ann', avatar })
  const leave = world.addPlugin(plugin)
  await page.settled()
  expect([gameStatusOf(world).self.name, world.cameraPriority()]).toEqual(['Ann', CAMERA_PRIORITY.player])

  await page.until(world.game().start('siege'))
  await page.until(() => phases.has('intro'))
  expect(world.cameraPriority()).toBe(CAMERA_PRIORITY.mode)
  expect(world.position()[1]).toBeCloseTo(3, 1)
  expect(world.game().triggers()).toHaveLength(1)
  await page.wait(3)
  expect([...phases]).toEqual([undefined, 'lobby', 'loading', 'intro', 'countdown', 'playing'])
  expect(world.cameraPriority()).toBe(CAMERA_PRIORITY.player)
  expect([...avatars].map(({ parent }) => [parent.visible, Math.abs(parent.position.x - 240)])).toEqual([
    [true, expect.closeTo(6)],
  ])
  expect(scene.getObjectByName('marker').position.x).toBe(240)

  plugin.setName('Bea')
  await page.frame()
  expect(gameStatusOf(world).self.name).toBe('Bea')
  leave()
  expect([world.game(), avatars.size, scene.getObjectByName('marker')]).toEqual([null, 0, undefined])
})
