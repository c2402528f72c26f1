import { slab } from '../../fixtures/worlds.ts'
import { isBlue, shareOf } from '../support/pictures.ts'
import { expect, test } from '../support/test.ts'

/** A room of 4 m, with walls so thin that a near plane which cuts one shows the blue outside. */
function room() {
  const model = slab(0, 0, 80, '#00c')
  model.add('Spawn', null, { at: [0, 0.05, 0] })
  for (const side of [-2, 2]) {
    model.box('Wall', [0.02, 3, 4], [side, 1.5, 0], '#c96')
    model.box('Wall', [4, 3, 0.02], [0, 1.5, side], '#c96')
    model.box('Floor', [4, 0.02, 4], [0, side > 0 ? 3 : 0.02, 0], '#c96')
  }
  model.box('Screen', [80, 40, 1], [0, 20, -30], '#00c')
  return { 'room.glb': model }
}

const frames = (page, count = 5) =>
  page.evaluate(async (left) => {
    while (left-- > 0) await new Promise(requestAnimationFrame)
  }, count)
const headingOf = (page) => page.evaluate(() => window.app.three.camera.rotation.y)

/** Whether the player's controls took a key, which they then keep from the page. */
const takesKey = (page, element = 'document.body') =>
  page.evaluate(
    `!${element}.dispatchEvent(new KeyboardEvent('keydown', { code: 'KeyW', bubbles: true, composed: true, cancelable: true }))`,
  )

async function expectToStandStill(page, world) {
  await expect
    .poll(async () => {
      const before = (await world.snapshot()).player.position
      await frames(page)
      return (await world.snapshot()).player.position[2] - before[2]
    })
    .toBe(0)
}

test('keys in a field inside a shadow root are left alone, and with no controls, all events are', async ({
  page,
  publish,
  openApp,
}) => {
  const show = await openApp(await publish(room, 'room'), { player: true })
  await page.evaluate(() => {
    window.field = document.createElement('input')
    document.body.appendChild(document.createElement('div')).attachShadow({ mode: 'open' }).append(window.field)
  })
  const takesWheel = () =>
    page.evaluate(() => !document.querySelector('canvas').dispatchEvent(new WheelEvent('wheel', { cancelable: true })))
  const taken = async () => [
    await takesKey(page),
    await takesWheel(),
    await page.evaluate(() => document.querySelector('canvas').style.touchAction),
  ]
  expect(await takesKey(page, 'field')).toBe(false)
  expect(await taken()).toEqual([true, true, 'none'])
  await show({ player: { controls: false } })
  await expect.poll(taken).toEqual([false, false, ''])
})

test('nothing stays pressed after a right click, or under Cmd', async ({ page, publish, openApp, world }) => {
  await openApp(await publish({ 'a.glb': slab(0, 0, 250) }), { player: true })
  const send = (type, init, Kind = 'KeyboardEvent') =>
    page.evaluate(
      `document.querySelector('canvas').dispatchEvent(new ${Kind}('${type}', ${JSON.stringify({ ...init, bubbles: true })}))`,
    )
  for (const interrupt of [
    () => send('contextmenu', {}, 'MouseEvent'),
    () => send('keyup', { key: 'Meta', code: 'MetaLeft' }),
  ]) {
    const [, , z] = (await world.snapshot()).player.position
    await send('keydown', { code: 'KeyW' })
    await page.waitForFunction((from) => Math.abs(window.seamwalk.snapshot().player.position[2] - from) > 0.3, z)
    await interrupt()
    await expectToStandStill(page, world)
    expect(Math.abs((await world.snapshot()).player.position[2] - z)).toBeLessThan(40)
  }
  const heading = await headingOf(page)
  await send('pointerdown', { pointerType: 'mouse', button: 2, buttons: 2, clientX: 10 }, 'PointerEvent')
  await send('pointermove', { pointerType: 'mouse', buttons: 0, clientX: 200 }, 'PointerEvent')
  await frames(page)
  expect(await headingOf(page)).toBe(heading)
})

test('only a gamepad with the standard mapping turns the view', async ({ page, publish, openApp }) => {
  await page.addInitScript(() => {
    window.pad = { mapping: '', axes: [0, 0, -1, -1], buttons: [] }
    navigator.getGamepads = () => [window.pad]
  })
  await openApp(await publish(room, 'room'), { player: true })
  expect(await headingOf(page)).toBe(0)
  await page.evaluate(() => Object.assign(window.pad, { mapping: 'standard' }))
  await expect.poll(() => headingOf(page)).not.toBe(0)
})

test('sound resumes at the next touch after it was interrupted', async ({ page, publish, openApp }) => {
  await page.addInitScript(() => {
    window.resumes = 0
    Object.defineProperty(AudioContext.prototype, 'state', { get: () => window.audioState ?? 'running' })
    AudioContext.prototype.resume = async () => void window.resumes++
  })
  await openApp(await publish(room, 'room'), { sound: true })
  await page.mouse.click(5, 5)
  expect(await page.evaluate('resumes')).toBe(0)
  await page.evaluate("audioState = 'interrupted'")
  await page.mouse.click(5, 5)
  expect(await page.evaluate('resumes')).toBe(1)
})

test.describe('on a phone', () => {
  test.use({ hasTouch: true, isMobile: true })
  test('a button answers once to a tap, also while the other thumb walks', async ({ page, publish, openApp }) => {
    await openApp(await publish(room, 'room'), { player: true })
    await page.evaluate(() => {
      const button = document.body.appendChild(document.createElement('button'))
      button.style.cssText = 'position:fixed;right:0;top:0;width:80px;height:80px'
      window.clicks = 0
      button.onclick = () => window.clicks++
    })
    const devTools = await page.context().newCDPSession(page)
    const touch = (type, ...touchPoints) => devTools.send('Input.dispatchTouchEvent', { type, touchPoints })
    const box = await page.getByRole('button').boundingBox()
    const [left, right] = [
      { id: 0, x: 40, y: 120 },
      { id: 1, x: box.x + 20, y: box.y + 20 },
    ]
    const pushed = { ...left, y: 70 }
    const expectClicks = async (count) => {
      await frames(page)
      expect(await page.evaluate('clicks')).toBe(count)
    }

    await touch('touchStart', left)
    await touch('touchMove', pushed)
    await touch('touchStart', pushed, right)
    await touch('touchEnd', right)
    await expectClicks(1)
    expect(await page.evaluate('app.world.input.forward')).toBeGreaterThan(0.9)

    const dragged = { ...right, y: right.y + 50 }
    await touch('touchStart', pushed, right)
    await touch('touchMove', pushed, dragged)
    await touch('touchEnd', dragged)
    await touch('touchEnd')
    await expectClicks(1)

    await page.getByRole('button').tap()
    await expectClicks(2)
  })
})

test.describe('on a very wide screen', () => {
  test.use({ viewport: { width: 422, height: 120 } })
  test('the near plane cuts no wall, and is given back in the open', async ({ page, publish, openApp, world }) => {
    const show = await openApp(await publish(room, 'room'), { player: true, canvas: { camera: { near: 0.3 } } })
    for (const player of [true, { firstPerson: true }]) {
      await show({ player })
      await world.walkTo([-5, 0, 1], 4)
      expect(await shareOf(await world.picture(), isBlue)).toBe(0)
    }
    await world.travel([20, 0, 20])
    expect(await page.evaluate(() => window.app.three.camera.near)).toBe(0.3)
  })
})
