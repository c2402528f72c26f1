// Films a walk on the demo's island, a frame at a time, with the inspector beside it.
import type { Browser } from '@playwright/test'
import sharp from 'sharp'
import type { Vec3 } from '../src/format/space.ts'
import type { Handle } from '../src/world/page-handle.ts'

const [WIDTH, HEIGHT, PANEL] = [900, 380, 304]
const [FRAMES_A_SECOND, METRES_A_SECOND] = [12, 16]
const ROUTE: Vec3[] = [
  [-95, 0, 190],
  [-104, 0, 160],
  [-100, 0, 125],
  [-88, 0, 103],
]
const STYLE = `#app{width:${WIDTH - PANEL}px} .hud,.seamwalk-inspector > :nth-child(n+5){display:none}
  .seamwalk-inspector{top:0;right:0;max-height:none;border-radius:0;background:none}`

declare const seamwalk: Handle
declare const film: { roll(): void; step(milliseconds: number): void; ended?: boolean }

/**
 * Once it rolls, the page's time passes only in steps, however long the software renderer takes over each. Until then
 * nothing is drawn, since loading takes hundreds of frames.
 */
const CAMERA = `{
  const [request, now] = [requestAnimationFrame, performance.now.bind(performance)]
  let [time, due] = [null, []]
  window.requestAnimationFrame = (callback) => (time === null ? request(callback) : due.push(callback))
  performance.now = () => time ?? now()
  const gl = WebGL2RenderingContext.prototype
  for (const name of ['drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced']) {
    const draw = gl[name]
    gl[name] = function (...args) { if (time !== null) draw.apply(this, args) }
  }
  window.film = {
    roll: () => (time = now()),
    step(milliseconds) {
      time += milliseconds
      for (const callback of due.splice(0)) callback(time)
    },
  }
}`

export async function filmWalk(browser: Browser, url: string, path: string): Promise<void> {
  const page = await browser.newPage({ viewport: { width: WIDTH, height: HEIGHT } })
  page.setDefaultTimeout(300_000)
  await page.addInitScript(CAMERA)
  await page.goto(url)
  await page.addStyleTag({ content: STYLE })
  await page.waitForFunction(() => window.seamwalk?.snapshot().ready)
  await page.evaluate(() => seamwalk.settled())
  await page.keyboard.press('KeyI')
  await page.evaluate(
    async ({ route, speed }) => {
      film.roll()
      void (async () => {
        for (const place of route) await seamwalk.walkTo(place, { speed })
        film.ended = true
      })()
    },
    { route: ROUTE, speed: METRES_A_SECOND },
  )
  const frames: Buffer[] = []
  const delay = Math.round(1000 / FRAMES_A_SECOND)
  while (!(await page.evaluate((step) => film.step(step) ?? film.ended, delay))) frames.push(await page.screenshot())
  await sharp(frames.slice(2), { join: { animated: true } })
    .webp({ quality: 78, effort: 6, delay: frames.slice(2).map(() => delay) })
    .toFile(path)
  await page.close()
}
