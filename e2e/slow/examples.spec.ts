import { writeFileSync } from 'node:fs'
import { basename } from 'node:path'
import { inflateSync } from 'node:zlib'
import { isRed, shareOf } from '../support/pictures.ts'
import { programsDrawn, recordFrames } from '../support/probe.ts'
import { contentsSentBy, filesSentBy, manifestOf } from '../support/sites.ts'
import { test as base, expect, screenshot, serveViteBuild, statesOf } from '../support/test.ts'

const test = base.extend({
  /** Builds an example, and opens it. */
  openExample: async ({ scratch, world }, use) => {
    let site = null
    await use(async (name) => {
      site = await serveViteBuild(`examples/${name}`, scratch())
      return { site, snapshot: await world.open(site) }
    })
    site?.close()
  },
})
test.use({ viewport: { width: 480, height: 270 } })

const until = (page, condition) =>
  page.waitForFunction(`(([x, y, z]) => ${condition})(window.seamwalk.snapshot().player.position)`)
const keepPicture = async (page, name) => writeFileSync(test.info().outputPath(`${name}.png`), await screenshot(page))
/** A headless Chromium crawls while the pointer is locked. So once the lock is granted, the page is only told that it lasts. */
async function lockPointerWithClick(page) {
  await page.evaluate(() => {
    function keepOnlyInName() {
      const locked = document.pointerLockElement
      document.exitPointerLock()
      Object.defineProperty(document, 'pointerLockElement', { value: locked })
      window.wasLocked = locked?.tagName
    }
    document.addEventListener('pointerlockchange', keepOnlyInName, { once: true })
  })
  await page.mouse.click(240, 20)
  await page.waitForFunction(() => window.wasLocked)
}
/** Under pointer lock, Playwright's own mouse also reports a move as long as its position, which turns the view. */
async function clickWhileLocked(page) {
  for (const type of ['pointerdown', 'pointerup', 'click']) {
    await page.locator('canvas').dispatchEvent(type, { clientX: 240, clientY: 20, pointerType: 'mouse' })
  }
}
const linksIn = (frames) => frames.reduce((sum, { links }) => sum + links, 0)

test('the tour: a click locks the pointer, names an exhibit, and opens the door that barred the way', async ({
  page,
  world,
  openExample,
}) => {
  await openExample('tour')
  await keepPicture(page, 'hall')
  await world.travel([-2.4, 0, 0])
  await page.evaluate(() =>
    document.querySelector('canvas').addEventListener('click', () => (window.wasClicked = true)),
  )
  await lockPointerWithClick(page)
  await world.settled()
  expect([await page.locator('output').count(), await page.evaluate(() => window.wasClicked)]).toEqual([0, undefined])
  // The pointer is still up there, and the middle of the picture is now what counts.
  await world.travel({ position: [2.4, 0, 0], yaw: 0, pitch: 0 })
  await clickWhileLocked(page)
  await expect(page.locator('output')).toHaveText('Twenty faces')
  await keepPicture(page, 'named')

  await world.travel([0, 0, -5])
  expect(await world.walkTo([0, 0, -12], 4)).toBe('blocked')
  await world.walkTo([0, 0, -6], 4)
  await clickWhileLocked(page)
  await expect(page.locator('output')).toHaveCount(0)
  await expect.poll(() => world.walkTo([0, 0, -10], 4)).toBe('arrived')
  await world.settled()
  const frames = await recordFrames(page, () => world.walkTo([0, 0, -22], 4))
  expect(statesOf(await world.settled()).attached).toContain('red room')
  expect(linksIn(frames)).toBe(0)
})

test('ecctrl starts at the spawn, jumps, rides the lift, and walks off it into the next zone', async ({
  page,
  world,
  openExample,
}) => {
  const { snapshot } = await openExample('ecctrl')
  expect(snapshot.player.position).toEqual([0, 0, -8].map((value) => expect.closeTo(value, 0)))
  // It jumps only from what it takes for ground.
  await page.keyboard.down('Space')
  await until(page, 'y > 0.6')
  await page.keyboard.up('Space')
  await until(page, 'y < 0.1')
  await keepPicture(page, 'yard')
  // Dropped from above the lift, it lands on it wherever that is.
  await world.travel([0, 8.2, -17.5])
  await until(page, 'y < 0.3')
  await until(page, 'y > 7.8')
  await page.keyboard.down('KeyW')
  await until(page, 'z < -36 && Math.abs(y - 8) < 0.3')
  expect((await world.snapshot()).occupied).toEqual(['terrace'])
})

test('the car crosses borders at speed, and is held where the road is late', async ({ page, world, openExample }) => {
  const { site } = await openExample('car')
  await keepPicture(page, 'road')
  let release = null
  const late = new Promise((resolve) => {
    release = () => resolve(false)
  })
  site.intercept = () => late
  await page.keyboard.down('KeyW')
  await page.waitForFunction(() => window.seamwalk.snapshot().player.held)
  const [, y, z] = (await world.snapshot()).player.position
  expect(y).toBeGreaterThan(-0.5)
  expect(z).toBeLessThan(-180)
  release()
  const frames = await recordFrames(page, () => until(page, `z < ${z - 200}`))
  expect(Math.max(...frames.map(({ player }) => Math.abs(player.position[1])))).toBeLessThan(0.5)
})

test('the fly-over flies to where it is double-clicked, and fetches no collider', async ({
  page,
  world,
  openExample,
}) => {
  const { site, snapshot } = await openExample('fly-over')
  await keepPicture(page, 'island')
  await page.mouse.dblclick(300, 150)
  await until(page, 'y < 100')
  const after = await world.settled()
  expect(after.occupied).not.toEqual(snapshot.occupied)
  await keepPicture(page, 'near')
  const pages = [...contentsSentBy(site, 'world')].flatMap(([file, bytes]) =>
    file.endsWith('.jsonz') ? [inflateSync(bytes)] : [],
  )
  const colliders = [...pages.join().matchAll(/"colliders":"([^"]+)"/g)].map((match) => match[1])
  expect(colliders.length).toBeGreaterThan(5)
  // The start's pack is asked for before the app has said that it has no physics.
  const requests = site.requests.filter(({ file }) => !file.endsWith(manifestOf(site, 'world').startPack.file))
  expect(filesSentBy({ ...site, requests }, 'world').filter((file) => colliders.includes(basename(file)))).toEqual([])
})

test('the side-on level streams upwards and sideways, with its backdrop', async ({ page, world, openExample }) => {
  const { snapshot } = await openExample('side-on')
  expect(snapshot.occupied).toEqual(['back/0_0', 'front/0_0'])
  await page.keyboard.down('KeyD')
  await page.keyboard.down('Space')
  await until(page, 'x > 60')
  await keepPicture(page, 'steps')
  await until(page, 'x > 180 && y > 40')
  await page.keyboard.up('KeyD')
  await page.keyboard.up('Space')
  const { occupied, zones } = await world.settled()
  expect(occupied).toEqual(expect.arrayContaining(['back/4_1', 'front/4_1']))
  expect(zones['front/0_0']?.state ?? 'unloaded').toBe('unloaded')
})

test('the courtyards: an orbit camera, a dialogue that locks input, a minimap, and a door that is saved', async ({
  page,
  world,
  openExample,
}) => {
  const { site } = await openExample('courtyards')
  const positionNow = async () => (await world.settled()).player.position
  const onMinimap = (x, y) =>
    page.locator('#minimap').evaluate((map, at) => map.getContext('2d').getImageData(...at, 1, 1).data[1], [x, y])
  // The yard that the player is in, and the farthest, which is not loaded.
  expect([await onMinimap(60, 66), await onMinimap(60, 8)]).toEqual([0xcc, 0x66])

  await page.keyboard.press('KeyE')
  await expect(page.locator('dialog')).toContainText('Doors here stay')
  await keepPicture(page, 'dialogue')
  const before = await positionNow()
  await page.keyboard.down('KeyW')
  await world.settled()
  expect(await positionNow()).toEqual(before.map((value) => expect.closeTo(value, 2)))
  await page.keyboard.press('Escape')
  await until(page, 'z < -7')
  await page.keyboard.up('KeyW')

  expect(await world.walkTo([0, 0, -12], 4)).toBe('blocked')
  await page.keyboard.press('KeyE')
  await world.open(site)
  expect(await world.walkTo([0, 0, -12], 8)).toBe('arrived')

  // W leads away from the camera, so the player turns as that circles.
  for (const key of ['KeyW', 'ArrowLeft']) await page.keyboard.down(key)
  await page.waitForFunction(() => Math.cos(window.seamwalk.pose().yaw) < -0.5)
  for (const key of ['KeyW', 'ArrowLeft']) await page.keyboard.up(key)
  await keepPicture(page, 'turned')
})

test('the village burns in one frame, as seen from near, from afar and from the air, and is still burnt after a reload', async ({
  page,
  world,
  openExample,
}) => {
  const { site } = await openExample('village')
  const programs = await programsDrawn(page)
  async function hasRoofs(name) {
    const picture = await world.picture()
    writeFileSync(test.info().outputPath(`${name}.png`), picture)
    return (await shareOf(picture, isRed)) > 0
  }
  async function pressB(layer) {
    await page.keyboard.press('KeyB')
    await page.waitForFunction((name) => window.seamwalk.snapshot().layers[0] === name, layer)
  }
  for (const [name, feet, eye] of [
    ['near', [0, 0, 6], [0, 2, 8]],
    ['beyond the horizon', [0, 0, 400], [0, 2, 400]],
    ['air', [0, 0, 400], [0, 150, 200]],
  ]) {
    await world.travel(feet)
    await world.look(eye, [0, 8, -20])
    expect(await hasRoofs(`${name}, peace`), name).toBe(true)
    expect('village' in (await world.snapshot()).zones, 'it is not in the skybox').toBe(name !== 'beyond the horizon')
    await pressB('war')
    expect(await hasRoofs(`${name}, war`), name).toBe(false)
    await pressB('peace')
  }
  expect(await programsDrawn(page)).toBe(programs)

  await pressB('war')
  expect(Object.keys((await world.open(site)).zones)).not.toContain('village')
  expect(await world.walkTo([0, 0, -8], 6)).toBe('blocked')
  await world.setLayers(['peace'])
  expect(await world.walkTo([0, 0, -8], 6)).toBe('arrived')
})

test('the guards: a click walks the player, and a drag does not', async ({ page, world, openExample }) => {
  const { snapshot } = await openExample('guards')
  const positionNow = async () => (await world.settled()).player.position
  await page.mouse.move(240, 200)
  await page.mouse.down()
  await page.mouse.move(250, 200)
  await page.mouse.up()
  expect(await positionNow()).toEqual(snapshot.player.position.map((value) => expect.closeTo(value, 1)))
  await page.mouse.click(240, 110)
  await until(page, 'z < 3')
  await keepPicture(page, 'route')
})
