import { join } from 'node:path'
import { findOtherBrowser, OTHER_BROWSERS, runInOtherBrowser } from '../fixtures/other-browsers.ts'
import { inTurns, median, type Row, SITE } from './harness.ts'
import { buildSite } from './views.ts'

/** Times the strips of the viewer's own uploads of 2048 px, and then as many uploads in one call. */
const TIME_UPLOADS = `async () => {
  const prototype = WebGL2RenderingContext.prototype
  const { texSubImage2D } = prototype
  let ms = 0, rows = 0
  prototype.texSubImage2D = function (...args) {
    const started = performance.now()
    texSubImage2D.apply(this, args)
    if (args[4] !== 2048) return
    ms += performance.now() - started
    rows += args[5]
  }
  for (const name of ['drawElements', 'drawElementsInstanced']) prototype[name] = () => {}
  while (!window.seamwalk?.snapshot().ready) await new Promise(requestAnimationFrame)
  await seamwalk.settled()
  const images = rows / 2048
  const sliced = ms / images
  const gl = document.querySelector('canvas').getContext('webgl2')
  const texels = new Uint8Array(2048 * 2048 * 4).fill(99)
  ms = 0
  for (let i = 0; i < images; i++) {
    await new Promise((resume) => setTimeout(resume, 300))
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture())
    gl.texStorage2D(gl.TEXTURE_2D, 12, gl.SRGB8_ALPHA8, 2048, 2048)
    gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 2048, 2048, gl.RGBA, gl.UNSIGNED_BYTE, texels)
  }
  return { sliced, whole: ms / images }
}`

export async function uploads(): Promise<Row[]> {
  buildSite(join(SITE, 'source/0.glb'), 'one-heavy')
  const rows: Row[] = []
  for (const browser of OTHER_BROWSERS.filter(findOtherBrowser)) {
    const { runs } = await inTurns({
      runs: () =>
        runInOtherBrowser<Record<'sliced' | 'whole', number>>(
          browser,
          join(SITE, 'one-heavy'),
          'quality=low&ui=0&stream=off',
          TIME_UPLOADS,
        ),
    })
    const [sliced, whole] = [median(runs.map((run) => run.sliced)), median(runs.map((run) => run.whole))]
    const figure = `${sliced.toFixed(1)} ms in strips, ${whole.toFixed(1)} ms whole: ${(sliced / whole).toFixed(2)} times`
    rows.push({ what: browser, figure, target: '3 times or less', holds: sliced / whole <= 3 })
  }
  return rows
}
