import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { DataTexture, FloatType, RGBAFormat } from 'three'
import { EXRExporter } from 'three/addons/exporters/EXRExporter.js'
import { expect, test } from 'vitest'
import { bake, ground, readJson } from '../../../fixtures/bake.ts'
import { panorama, radiancePanorama } from '../../../fixtures/panoramas.ts'

const ambiencesOf = (world) =>
  world.manifest.pages.flatMap(({ file }) => readJson(world, file).zones).map(({ ambience }) => ambience)

/** The light in the middle of a row of a baked environment. */
async function lightAt(world, { file, scale }, row) {
  const texels = await sharp(readFileSync(join(world.store, file)))
    .raw()
    .toBuffer()
  const [red, , , alpha] = texels.subarray((row * 512 + 256) * 4)
  return ((((red / 255 + 0.055) / 1.055) ** 2.4 * 255) / alpha) * scale
}

function exrPanorama(lightOf) {
  // Its first row is the bottom.
  const data = new Float32Array(64 * 32 * 4).map((_, i) => (i % 4 === 3 ? 1 : lightOf(Math.floor(i / 256) >= 16)))
  return new EXRExporter().parse(new DataTexture(data, 64, 32, RGBAFormat, FloatType), { type: FloatType })
}

test.each([
  ['sky.hdr', () => radiancePanorama(({ y }) => (y > 0 ? [4, 4, 4] : [0, 0, 0])), 0.5],
  ['sky.exr', () => exrPanorama((isUp) => (isUp ? 4 : 0)), 0.5],
  ['sky.png', () => panorama(({ y }) => (y > 0 ? [255, 255, 255] : [0, 0, 0])), 2],
])('%s keeps its light, the right way up, sharp and as diffuse light', async (name, create, environmentIntensity) => {
  const ambience = { environment: name, environmentIntensity }
  const world = await bake({ 'a.glb': ground(), [name]: await create(), 'world.json': { ambience } })
  const [{ environment }] = ambiencesOf(world)
  expect(world.files).toContain(environment.file)
  const rows = { up: 0, down: 255, diffuseUp: 496, diffuseAboveLevel: 499, diffuseDown: 503 }
  const lights = await Promise.all(Object.values(rows).map((row) => lightAt(world, environment, row)))
  expect(lights).toEqual([2, 0, 1.98, 1.2, 0.02].map((light) => expect.closeTo(light, 1)))
  const reds = environment.harmonics.filter((_, i) => i % 3 === 0)
  expect(reds).toEqual([3.545, 3.07, 0, 0].map((value) => expect.closeTo(value, 1)))
})

test('only music, a time or fog brings daylight, and a file tells of its own lights', async () => {
  const lit = ground(160)
  lit.light('Lamp', [160, 2, 0], '#fff', 10)
  const settings = { ambience: { exposure: 2 }, zones: { b: { ambience: { time: 9, toneMapping: 'agx' } } } }
  const [a, b, c] = ambiencesOf(
    await bake({ 'a.glb': ground(), 'b.glb': ground(80), 'c.glb': lit, 'world.json': settings }),
  )
  expect(a).toEqual({ exposure: 2 })
  expect(b).toEqual({ exposure: 2, time: 9, toneMapping: 'agx', fog: {}, probe: expect.anything() })
  expect(c).toEqual({ exposure: 2, ownLights: ['lamp'] })
})

test.each([
  [{ environment: 'gone.hdr' }, /refers to "gone\.hdr", which is missing/],
  [{ environment: 'a.glb' }, /"a\.glb" cannot be used there. Save it as one of \.hdr, \.exr/],
  [{ environment: 'cut.hdr' }, /world\.json: "cut\.hdr" could not be read as an image \(.+\)\. Save it again/],
  [{ environment: 'text.exr' }, /"text\.exr" could not be read as an image/],
  [{ environment: 'text.jpg' }, /"text\.jpg" could not be read as an image/],
  [{ environment: 'square.png' }, /"square\.png" is 8 × 8 pixels. An environment is an equirectangular panorama/],
  [{ toneMapping: 'filmic' }, /"ambience.toneMapping": .*"neutral"/],
  [{ exposure: 0 }, /"ambience.exposure"/],
])('%j is refused with its cause', async (ambience, message) => {
  const files = {
    'a.glb': ground(),
    'cut.hdr': radiancePanorama(() => [1, 1, 1]).subarray(0, 200),
    'text.exr': 'no image',
    'text.jpg': 'no image',
    'square.png': await sharp({ create: { width: 8, height: 8, channels: 3, background: 'red' } })
      .png()
      .toBuffer(),
    'world.json': { ambience },
  }
  await expect(bake(files)).rejects.toThrow(message)
})
