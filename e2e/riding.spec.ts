// Under <Physics>, which steps Rapier in a `useFrame` of its own. src/rapier has the tests that need no React.
import { BoxGeometry } from 'three'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'
import { slab } from '../fixtures/worlds.ts'
import { expect, test } from './support/test.ts'

/** Frames of 5 to 300 ms, in no order. */
const FRAMES = Array.from({ length: 40 }, (_, i) => (i % 3 ? 0.005 + 0.295 * ((i * 0.618) % 1) : 1 / 60))

/** A closed cabin of 3 m, whose origin is at its middle. */
function yard() {
  const model = slab(0, 0, 200)
  const walls = [-1.5, 1.5].flatMap((side) => [
    new BoxGeometry(0.04, 3, 3).translate(side, 0, 0),
    new BoxGeometry(3, 0.04, 3).translate(0, side, 0),
    new BoxGeometry(3, 3, 0.04).translate(0, 0, side),
  ])
  model.add('Cabin-keep', model.mesh(mergeGeometries(walls)), { at: [0, 20, 0] })
  model.add('Start-spawn', null, { at: [0, 0, 20] })
  return { 'a.glb': model, 'world.json': { zones: { a: { split: false } } } }
}

/** Draws frames by hand. Returns, for each, where the avatar and the camera were drawn, as seen from an object. */
const drawFrames = (page, name, keys = []) =>
  page.evaluate(
    ({ frames, name, keys }) => {
      const { scene, camera, clock, advance, setFrameloop } = window.app.three
      const seen = ({ matrixWorld }) =>
        scene.getObjectByName(name).matrixWorld.clone().invert().multiply(matrixWorld).elements.slice(12, 15)
      setFrameloop('never')
      return frames.map((seconds) => {
        for (const code of keys) window.dispatchEvent(new KeyboardEvent('keydown', { code }))
        advance(clock.elapsedTime + seconds)
        return { feet: seen(scene.getObjectByName('player')), camera: seen(camera) }
      })
    },
    { frames: FRAMES, name, keys },
  )

function expectNoSlip(drawn) {
  const near = (point) => point.map((value) => expect.closeTo(value, 1))
  for (const each of drawn) expect(each).toEqual({ feet: near(drawn[0].feet), camera: near(drawn[0].camera) })
}

test('what an ordinary useFrame moves is drawn with its rider, whom it keeps; and thin props stay on the floor', async ({
  page,
  openApp,
  publish,
  world,
}) => {
  await openApp(await publish(yard), { player: { firstPerson: true }, raft: [30, 2, 0] })
  await world.travel([30, 2.2, 0])
  await world.settled()

  await test.step('a kinematic body', async () => {
    await page.evaluate(() => {
      const at = window.app.raft.translation()
      window.app.afterWorld = (seconds) =>
        window.app.raft.setNextKinematicTranslation(Object.assign(at, { x: at.x + 6 * seconds, y: at.y + seconds }))
    })
    expectNoSlip(await drawFrames(page, 'raft'))
    await page.evaluate(() => {
      window.app.afterWorld = null
      window.app.three.setFrameloop('always')
    })
    await world.travel([0.5, 18.52, 0])
    await world.settled()
  })

  for (const when of ['beforeWorld', 'afterWorld']) {
    await page.evaluate((when) => {
      const cabin = window.app.three.scene.getObjectByName('Cabin-keep')
      window.app.beforeWorld = null
      window.app[when] = (seconds) =>
        cabin
          .translateX(6 * seconds)
          .translateY(3 * seconds)
          .rotateY(seconds)
    }, when)
    await test.step(`a cabin, moved ${when}`, async () => expectNoSlip(await drawFrames(page, 'Cabin-keep')))
  }

  await test.step('running and jumping in it', async () => {
    const drawn = await drawFrames(page, 'Cabin-keep', ['KeyW', 'KeyD', 'Space', 'ShiftLeft'])
    expect(Math.max(...drawn.flatMap(({ feet }) => feet.map(Math.abs)))).toBeLessThan(1.5)
    expect(Math.max(...drawn.map(({ feet }) => feet[1]))).toBeGreaterThan(-1)
  })

  await test.step('books', async () => {
    await page.evaluate(() => {
      const { physics, rapier } = window.app
      window.books = Array.from({ length: 50 }, (_, i) => {
        const book = physics.createRigidBody(rapier.RigidBodyDesc.dynamic().setTranslation(i - 25, 1 + i / 50, 30))
        physics.createCollider(rapier.ColliderDesc.cuboid(0.105, 0.01, 0.15), book)
        return book
      })
    })
    await drawFrames(page, 'Cabin-keep')
    expect(await page.evaluate(() => window.books.filter((book) => book.translation().y < 0).length)).toBe(0)
  })
})
