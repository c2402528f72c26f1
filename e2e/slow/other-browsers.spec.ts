import { join } from 'node:path'
import sharp from 'sharp'
import { PlaneGeometry } from 'three'
import { photoOf, texelsOf, withPngChunk } from '../../fixtures/images.ts'
import { findOtherBrowser, OTHER_BROWSERS, runInOtherBrowser } from '../../fixtures/other-browsers.ts'
import { createModel } from '../../scripts/art/model.ts'
import { expect, test } from '../support/test.ts'

const COLOURS = [
  [200, 0, 0],
  [0, 200, 0],
  [0, 0, 200],
]

/** Stripes of 4 texels, which only the larger sizes show. Between them the image is black; or, with `alpha`, clear. */
function stripes(colour, alpha) {
  const row = Array.from({ length: 1024 }, (_, x) =>
    (x >> 2) % 2 ? [...colour, 255] : alpha ? [...colour, 0] : [0, 0, 0, 255],
  )
  const texels = Buffer.concat(Array(1024).fill(Buffer.from(row.flat())))
  const image = sharp(texels, { raw: { width: 1024, height: 1024, channels: 4 } })
  return (alpha ? image.png() : image.removeAlpha().jpeg({ quality: 95 })).toBuffer()
}

/** Three zones, each with a striped mat of its own colour on a black floor. The last is a cut-out. */
async function mats() {
  const files = {}
  for (const [i, colour] of COLOURS.entries()) {
    const model = createModel()
    model.add('Floor', model.mesh(new PlaneGeometry(30, 30, 12, 12).rotateX(-Math.PI / 2), model.material('#000')), {
      at: [i * 30, 0, 0],
    })
    const material = model.material('#fff', await stripes(colour, i === 2)).setAlphaMode(i === 2 ? 'MASK' : 'OPAQUE')
    model.add('Mat', model.mesh(new PlaneGeometry(16, 16).rotateX(-Math.PI / 2), material), { at: [i * 30, 0.05, 0] })
    model.add('Spawn', null, { at: [i * 30, 0.1, 0] })
    files[`z${i}.glb`] = model
  }
  return files
}

/** Runs in the page. At each mat it notes the darkest and the brightest pixel of a row across the stripes. */
async function walkOverMats() {
  const frame = () => new Promise(requestAnimationFrame)
  while (!window.seamwalk?.snapshot().ready) await frame()
  const { seamwalk } = window
  const gl = document.querySelector('canvas').getContext('webgl2')
  const stops = []
  for (const x of [0, 30, 60]) {
    const walked = await seamwalk.walkTo([x, 0, 0], { speed: 15, step: 1 / 12 })
    seamwalk.look([x, 1.5, 0.01], [x, 0, 0])
    await seamwalk.settled()
    await frame()
    const row = new Uint8Array(100 * 4)
    gl.readPixels(
      (gl.drawingBufferWidth >> 1) - 50,
      gl.drawingBufferHeight >> 1,
      100,
      1,
      gl.RGBA,
      gl.UNSIGNED_BYTE,
      row,
    )
    const pixels = Array.from({ length: 100 }, (_, i) => [...row.subarray(i * 4, i * 4 + 3)])
    pixels.sort((a, b) => Math.max(...a) - Math.max(...b))
    const { occupied, player } = seamwalk.snapshot()
    stops.push({
      walked,
      occupied,
      falls: player.falls,
      error: gl.getError(),
      darkest: pixels[0],
      brightest: pixels[99],
    })
  }
  return stops
}

for (const browser of OTHER_BROWSERS) {
  test(`${browser} walks over borders, and shows each texture sharp and in its colour`, async ({ publish }) => {
    test.skip(!findOtherBrowser(browser), `needs ${browser} and xvfb-run`)
    const { folder } = await publish(mats, 'mats')
    const stops = await runInOtherBrowser(browser, join(folder, 'site'), 'quality=low&ui=0', String(walkOverMats))
    expect(stops).toMatchObject([0, 1, 2].map((i) => ({ walked: 'arrived', occupied: [`z${i}`], falls: 0, error: 0 })))
    for (const [i, { darkest, brightest }] of stops.entries()) {
      expect(brightest[i]).toBeGreaterThan(120)
      expect(brightest[i]).toBeGreaterThan(1.5 * Math.max(...brightest.toSpliced(i, 1)))
      expect(darkest[i]).toBeLessThan(brightest[i] / 2)
    }
  })
}

/** Each is told apart by its width. Those of over 128 texels are streamed. */
const IMAGES = {
  201: async (image) => withPngChunk(await image.png().toBuffer(), 'gAMA', [0, 1, 0x86, 0xa0]),
  203: (image) => image.withIccProfile('p3').jpeg().toBuffer(),
  205: (image) => image.withMetadata({ orientation: 6 }).webp().toBuffer(),
  207: (image) => image.avif({ effort: 0 }).toBuffer(),
  33: (image) => image.ensureAlpha(0.02).png().toBuffer(),
  35: (image) => image.toColourspace('cmyk').jpeg().toBuffer(),
}
const imageOfWidth = (width) => IMAGES[width](photoOf(Number(width), Number(width)))

async function gallery() {
  const model = createModel()
  model.box('Floor', [20, 1, 20], [0, -0.5, 0])
  for (const width of Object.keys(IMAGES)) {
    const material = model.material('#fff', await imageOfWidth(width))
    model.add('Mat', model.mesh(new PlaneGeometry(16, 16).rotateX(-Math.PI / 2), material), { at: [0, width / 999, 0] })
  }
  return { 'gallery.glb': model }
}

/** Runs in the page. It returns a checksum of the texels that are uploaded at each width. */
async function sumUploads() {
  const sums = {}
  const { texSubImage2D } = WebGL2RenderingContext.prototype
  WebGL2RenderingContext.prototype.texSubImage2D = function (...args) {
    const [, level, , top, width, rows, , , data, offset = 0] = args
    for (let i = 0; level === 0 && i < width * rows * 4; i++) {
      sums[width] = (sums[width] ?? 0) + data[offset + i] * ((top * width * 4 + i) % 251)
    }
    return texSubImage2D.apply(this, args)
  }
  while (!window.seamwalk?.snapshot().ready) await new Promise(requestAnimationFrame)
  window.seamwalk.look([0, 1.5, 0.01], [0, 0, 0])
  await window.seamwalk.settled()
  return sums
}

for (const browser of ['Firefox that resists fingerprinting', 'WebKitGTK']) {
  test(`${browser} uploads exactly the texels of every kind of image`, async ({ publish }) => {
    test.skip(!findOtherBrowser(browser), `needs ${browser} and xvfb-run`)
    const expected = {}
    for (const width of Object.keys(IMAGES)) {
      const { data } = await texelsOf(await imageOfWidth(width))
      expected[width] = data.reduce((sum, value, i) => sum + value * (i % 251), 0)
    }
    const { folder } = await publish(gallery, 'gallery')
    const sums = await runInOtherBrowser(browser, join(folder, 'site'), 'quality=low&ui=0', String(sumUploads))
    expect(sums).toMatchObject(expected)
  })
}
