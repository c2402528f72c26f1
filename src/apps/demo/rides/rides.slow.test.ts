// The island's own files, ridden as a player would. Only their prefabs are left out, which would be slow to bake.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Vector3 } from 'three'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { openWorld } from '../../../../fixtures/headless.ts'
import { bakeWorld } from '../../../bake/bake-world.ts'
import { io } from '../../../bake/read/io.ts'
import { startRides } from './start-rides.ts'

const STEP = 1 / 15
const root = mkdtempSync(join(tmpdir(), 'seamwalk-'))
let baked = null

beforeAll(async () => {
  const source = join(root, 'zones')
  const ids = ['harbour', 'beach', 'cliffs', 'mountain']
  mkdirSync(source)
  for (const id of ids) {
    const document = await io.read(`zones/${id}.glb`)
    for (const node of document.getRoot().listNodes()) if (/-prefab|^Trees-|^inn-/.test(node.getName())) node.dispose()
    for (const texture of document.getRoot().listTextures()) texture.dispose()
    await io.write(join(source, `${id}.glb`), document)
  }
  const { margin } = JSON.parse(readFileSync('zones/world.json', 'utf8'))
  const zones = Object.fromEntries(ids.map((id) => [id, { split: false }]))
  // With all of it inside the horizon, no skybox is captured.
  writeFileSync(join(source, 'world.json'), JSON.stringify({ margin, zones, horizon: 5000 }))
  baked = await bakeWorld({ source, cache: join(root, 'cache'), threads: 1 })
}, 240_000)
afterAll(() => rmSync(root, { recursive: true, force: true }))

async function visit(start) {
  const page = await openWorld(baked, { with: 'player', start, step: STEP })
  const rides = startRides(page.world)
  const notices = []
  page.world.on('notice', ({ text }) => notices.push(text))
  const feet = () => new Vector3(...page.world.position())
  const visitor = {
    feet,
    notices,
    isRunning: true,
    watch: null,
    object: (name) => page.scene.getObjectByName(`${name}-keep`),
    /** Walks at a walking pace, through places on the map. */
    async walk(...spots) {
      for (const { x, z } of spots) expect(await page.walkTo([x, 0, z], 4), `to ${x}, ${z}`).toBe('arrived')
    },
    /** Runs frames until something is so, which must be within so many of the world's seconds. */
    async within(seconds, goal) {
      for (let i = 0; i < seconds / STEP && !goal(); i++) await page.frame()
      expect(goal(), `${goal}, at ${feet().toArray()}, after "${notices.at(-1)}"`).toBe(true)
    },
    told: (seconds, pattern) => visitor.within(seconds, () => pattern.test(notices.at(-1))),
    /** Stands still on a vehicle until a notice comes, and expects to have kept that place on it all the way. */
    async ride(vehicle, seconds, arrival) {
      const start = vehicle.worldToLocal(feet())
      const way = []
      const announced = []
      const stopListening = page.world.on('ride', (event) => announced.push(event.vehicle?.name))
      let slip = 0
      visitor.watch = () => {
        slip = Math.max(slip, vehicle.worldToLocal(feet()).distanceTo(start))
        way.push(feet())
      }
      await visitor.told(seconds, arrival)
      visitor.watch = null
      stopListening()
      expect(announced).toEqual([vehicle.name, undefined])
      expect(slip).toBeLessThan(0.2)
      await page.wait(0.7)
      return way
    },
    /** Jumps, and makes for a place. */
    async leap({ x, z }) {
      window.dispatchEvent(Object.assign(new Event('keydown'), { code: 'Space' }))
      await page.wait(0.2)
      window.dispatchEvent(Object.assign(new Event('keyup'), { code: 'Space' }))
      page.handle.walkTo([x, 0, z], { speed: 9 })
      await page.wait(1)
    },
    expectStanding: () => expect(page.handle.snapshot().player).toMatchObject({ grounded: true, falls: 0 }),
  }
  page.onFrame = () => {
    visitor.watch?.()
    if (visitor.isRunning) rides.update(STEP)
  }
  await page.settled()
  return Object.assign(visitor, { page })
}

/** A place on the map, by an object's own axes as it stands now. */
const beside = (object, x, z) => object.localToWorld(new Vector3(x, 0, z))

test('the ferry carries the player from the pier to the beach, over the border, and back', async () => {
  const { page, walk, ride, told, object, feet, notices, expectStanding } = await visit('harbour')
  const ferry = object('Ferry')
  await walk({ x: -95, z: 220 })
  expect(notices).toEqual([expect.stringMatching(/Ferry to Wreck Beach/)])
  await walk(beside(ferry, 0, 0))
  await ride(ferry, 30, /^Wreck Beach/)
  // It waits for as long as its passenger stays.
  await page.wait(3)
  await walk({ x: -230, z: 224 })
  await told(0, /Ferry to the harbour/)
  expect(page.world.store.getState().place).toBe('beach')
  await walk(beside(ferry, 0, 0))
  await ride(ferry, 30, /^The harbour/)
  await walk({ x: -95, z: 211 })
  expect(feet().y).toBeCloseTo(1.8, 1)
  expectStanding()
})

test('the ferry comes for one who walks to the other stop, and a gate keeps them dry until then', async () => {
  const visitor = await visit('harbour')
  const { page, walk, within, object } = visitor
  visitor.isRunning = false
  await page.walkTo([-130, 0, 222])
  await page.walkTo([-230, 0, 224])
  expect(await page.walkTo([-230, 0, 260])).toBe('blocked')
  expect(visitor.feet().toArray()).toEqual([expect.closeTo(-230, 0), expect.closeTo(1.8, 1), expect.closeTo(256.5, 0)])
  visitor.isRunning = true
  await within(8, () => object('Ferry').position.x < -229.99)
  await page.wait(0.7)
  await walk(beside(object('Ferry'), 0, 0))
})

test('the ferry is at the jetty for one who starts on the beach', async () => {
  const { page, walk, told } = await visit('beach')
  await page.walkTo([-230, 0, 224])
  await walk({ x: -230, z: 259.4 })
  await told(2, /aboard for the harbour/)
})

test('the ferry’s gate holds at sea, and one who jumps overboard, or is put down there, is brought ashore', async () => {
  const { page, walk, told, within, leap, object, feet, expectStanding } = await visit('harbour')
  const ferry = object('Ferry')
  const isAshore = () => feet().y > 1 && feet().z < 215 && page.world.store.getState().transition === null
  await page.travel([-95, 2, 244])
  await walk(beside(ferry, 0, 0))
  await told(2, /All aboard/)
  await page.wait(1)
  page.handle.walkTo([-96, 0, 240], { speed: 4 })
  await page.wait(4)
  expect(ferry.worldToLocal(feet()).y).toBeCloseTo(0, 1)
  await leap(beside(ferry, 0, -30))
  await told(3, /Too deep/)
  await within(20, isAshore)
  // As after a reload in mid-voyage: just beyond the wall, and where there is no seabed.
  for (const place of [
    [-156, 1.8, 273],
    [-190, 1.8, 280],
  ]) {
    await page.until(page.world.travel(place))
    await within(20, isAshore)
  }
  await page.wait(0.5)
  expectStanding()
})

test('the lift takes the player to the gallery, which can be walked round, and down again', async () => {
  const { page, walk, ride, object, feet, notices, expectStanding } = await visit('cliffs')
  const lift = object('Lift')
  const meadow = beside(lift, 0, 4)
  await page.walkTo([-314, 0, -161])
  await walk(meadow)
  expect(notices).toEqual([expect.stringMatching(/Lift to the gallery/)])
  const ground = feet().y
  await walk(beside(lift, 0, 0))
  await ride(lift, 12, /^The gallery/)
  expect(await page.walkTo(meadow.toArray(), 4)).toBe('blocked')
  const round = Array.from({ length: 9 }, (_, i) => (i * Math.PI) / 4)
  await walk(...round.map((angle) => beside(lift, 3.1 * Math.sin(angle), 3.1 * Math.cos(angle) - 5.9)))
  expect(await page.walkTo(beside(lift, 9, -5.9).toArray(), 4)).toBe('blocked')
  expect(feet().y - ground).toBeCloseTo(23.4, 0)
  await walk(beside(lift, 0, -2.8), beside(lift, 0, 0))
  await ride(lift, 12, /^The foot/)
  await walk(meadow)
  expect(feet().y).toBeCloseTo(ground, 1)
  expectStanding()
})

test('the lift follows one who has left the gallery another way, and never comes down on them', async () => {
  const { page, walk, told, within, object, feet } = await visit('cliffs')
  const lift = object('Lift')
  const { x, y: foot, z } = lift.position
  // As after a reload in mid-ride: the lift is at the top, and the player drops down its shaft.
  await page.until(page.world.travel([x, foot + 16, z]))
  await told(8, /Stand clear/)
  await page.wait(2)
  expect(lift.position.y - feet().y).toBeGreaterThan(2.2)
  await walk(beside(lift, 0, 4))
  await within(2, () => lift.position.y < foot + 0.001)
  await page.wait(0.7)
  await walk(beside(lift, 0, 0))
  await told(2, /Going up/)
})

test('the door is solid while it is shut, swings away from the player, and stays open around them', async () => {
  const visitor = await visit('cliffs')
  const { page, walk, object, expectStanding } = visitor
  const door = object('Door')
  const shut = door.quaternion.clone()
  const [outside, doorway, inside] = [6, 0, -4].map((z) => beside(door, 0.75, z))
  const swing = () => beside(door, 1.5, 0).sub(doorway).dot(outside.clone().sub(doorway).normalize())
  await page.travel(outside.toArray())
  visitor.isRunning = false
  expect(await page.walkTo(inside.toArray(), 4)).toBe('blocked')
  await walk(outside)
  visitor.isRunning = true
  await walk(doorway)
  await page.wait(3)
  expect(swing()).toBeCloseTo(-1.5, 1)
  await walk(inside)
  await page.wait(2)
  expect(door.quaternion.angleTo(shut)).toBeCloseTo(0)
  visitor.isRunning = false
  expect(await page.walkTo(outside.toArray(), 4)).toBe('blocked')
  await walk(inside)
  visitor.isRunning = true
  await walk(doorway)
  expect(swing()).toBeGreaterThan(1.3)
  await walk(outside)
  expectStanding()
})

const SUMMIT = { x: 100, z: -160 }

test('the balloon flies the player high over the island, and lands where it rose', async () => {
  const { page, walk, ride, object, feet, notices, expectStanding } = await visit('mountain')
  const balloon = object('Balloon')
  await walk(SUMMIT)
  expect(notices).toEqual([expect.stringMatching(/Balloon over the island/)])
  const summit = feet().y
  await walk(beside(balloon, 0, 5), beside(balloon, 0, 0))
  const way = await ride(balloon, 65, /^Back on the summit/)
  expect(Math.max(...way.map(({ y }) => y))).toBeGreaterThan(summit + 90)
  expect(Math.max(...way.map(({ x }) => x))).toBeGreaterThan(250)
  await walk(beside(balloon, 0, 5), SUMMIT)
  expect(feet().y).toBeCloseTo(summit, 1)
  expectStanding()
  await walk(beside(balloon, 0, 5), beside(balloon, 0, 0))
  await page.wait(10)
  expect(feet().y).toBeGreaterThan(summit + 5)
})

test('one who presses against every side of the basket stays on its floor, and the balloon flies its round', async () => {
  const visitor = await visit('mountain')
  const { page, walk, told, object, feet, expectStanding } = visitor
  const balloon = object('Balloon')
  await walk(SUMMIT, beside(balloon, 0, 5), beside(balloon, 0, 0))
  await told(3, /^Up and away/)
  await page.wait(1)
  const heights = []
  visitor.watch = () => {
    heights.push(balloon.worldToLocal(feet()).y)
    const bearing = Math.floor(heights.length / 45) * 0.9
    page.handle.walkTo(beside(balloon, 9 * Math.sin(bearing), 9 * Math.cos(bearing)).toArray(), { speed: 8 })
  }
  await told(62, /^Back on the summit/)
  expect(Math.max(...heights.map(Math.abs))).toBeLessThan(0.05)
  expectStanding()
})

test.each([
  ['its side', 1.3, 0],
  ['a corner', -1.3, -1.3],
  ['its gate', 0, 1],
])('the balloon leaves with one who stands at %s', async (_, x, z) => {
  const { page, walk, told, object, feet } = await visit('mountain')
  const balloon = object('Balloon')
  await walk(SUMMIT, beside(balloon, 0, 5), beside(balloon, 0, 0.8))
  await page.walkTo(beside(balloon, x, z).toArray(), 4)
  await told(2, /^Up and away/)
  await page.wait(8)
  // The rides have moved since the last update.
  page.world.update(0)
  expect(feet().y).toBeCloseTo(balloon.position.y, 1)
  expect(Math.max(...balloon.worldToLocal(feet()).toArray().map(Math.abs))).toBeLessThan(1)
  expect(balloon.position.y).toBeGreaterThan(balloon.userData.route[0][1] + 5)
})

test('one who jumps from the balloon lands on the ground, and the balloon goes home', async () => {
  const { page, walk, within, leap, object, feet, expectStanding } = await visit('mountain')
  const balloon = object('Balloon')
  const home = balloon.position.clone()
  await walk(SUMMIT, beside(balloon, 0, 5), beside(balloon, 0, 0))
  await within(40, () => feet().x > 250)
  // On its way down, over the mountain's flank.
  await within(40, () => feet().x < 125)
  const { x, y, z } = feet()
  await leap({ x: x + 30, z })
  await within(15, () => feet().y < y - 30 && page.handle.snapshot().player.grounded)
  expectStanding()
  await within(20, () => balloon.position.distanceTo(home) < 0.001)
})
