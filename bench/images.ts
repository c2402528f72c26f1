import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { read } from 'ktx-parse'
import { PlaneGeometry } from 'three'
import { createModel, type ModelBuilder } from '../scripts/art/model.ts'
import { type EncoderSettings, runEncoder } from '../src/bake/image/encode-ktx2.ts'
import { decodeImage } from '../src/bake/image/sizes.ts'
import type { Pixels } from '../src/format/mipmaps.ts'
import { bake, OUT, type Row } from './harness.ts'
import { heavyImages, photo } from './worlds.ts'

const FEW_IMAGES = 100

/** The bake's settings, but for the two that save time. */
const slowSettings = (isColour: boolean): EncoderSettings => ({
  isUASTC: !isColour,
  needSupercompression: !isColour,
  qualityLevel: 192,
  compressionLevel: 1,
  isPerceptual: isColour,
  isSetKTX2SRGBTransferFunc: isColour,
  generateMipmap: true,
})

async function psnrOf(ktx2: Uint8Array, { data: truth }: Pixels): Promise<number> {
  const { data } = await decodeImage(ktx2)
  const squares = data.reduce((sum, value, i) => (i % 4 === 3 ? sum : sum + (value - truth[i]) ** 2), 0)
  return 10 * Math.log10(255 ** 2 / (squares / (data.length * 0.75)))
}

/** One file of `count` squares, each with a material of its own, which take the images in turn. */
function postersOf(
  images: readonly Buffer[],
  count: number,
  isColour = (_index: number): boolean => true,
): ModelBuilder {
  const model = createModel()
  model.box('Ground', [40, 1, 40], [16, -0.5, 16])
  const textures = images.map((image) => model.document.createTexture().setImage(image).setMimeType('image/jpeg'))
  for (let i = 0; i < count; i++) {
    const material = model.document.createMaterial(`Poster ${i}`)
    const texture = textures[i % textures.length]
    if (isColour(i)) material.setBaseColorTexture(texture)
    else material.setNormalTexture(texture)
    model.add(`Poster ${i}`, model.mesh(new PlaneGeometry(), material), { at: [i % 32, 1, Math.floor(i / 32)] })
  }
  return model
}

/** With an empty cache. */
async function bakeCold(name: string, model: ModelBuilder, textures: string): Promise<ReturnType<typeof bake>> {
  const folder = join(OUT, name)
  rmSync(folder, { recursive: true, force: true })
  mkdirSync(join(folder, 'zones'), { recursive: true })
  await model.save(join(folder, 'zones/a.glb'))
  writeFileSync(join(folder, 'zones/world.json'), JSON.stringify({ textures, navigation: false }))
  return bake(join(folder, 'zones'), join(folder, 'site'), join(folder, 'cache'))
}

export async function encoding(side?: number): Promise<Row[]> {
  const sources = await heavyImages(0, side)
  const isColour = (index: number): boolean => index < 3
  const { seconds, peakMB } = await bakeCold('encoding', postersOf(sources, 4, isColour), 'ktx2')
  const baked = bakedImagesIn(join(OUT, 'encoding/cache'))
  const rows: Row[] = []
  let slowSeconds = 0
  for (const [i, source] of sources.entries()) {
    const pixels = await decodeImage(source)
    const started = performance.now()
    const slow = await runEncoder([pixels], slowSettings(isColour(i)))
    slowSeconds += (performance.now() - started) / 1000
    const before = await psnrOf(slow, pixels)
    // The file that is nearest to the image is its own.
    const after = Math.max(...(await Promise.all(baked.map((file) => psnrOf(file, pixels)))))
    rows.push({
      what: `PSNR of ${isColour(i) ? `colour map ${i + 1}` : 'the normal map'}`,
      figure: `${after.toFixed(2)} dB, against ${before.toFixed(2)} dB`,
      target: 'under 1 dB less',
      holds: before - after < 1,
    })
  }
  const time = {
    what: 'Four images as KTX2',
    figure: `${seconds.toFixed(1)} s and ${peakMB.toFixed(0)} MB, against ${slowSeconds.toFixed(1)} s`,
    target: 'a third of the time',
    holds: seconds <= slowSeconds / 3,
  }
  return [time, ...rows]
}

/** The full sizes of the KTX2 images under a folder. */
function bakedImagesIn(folder: string): Buffer[] {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ktx2'))
  const files = names.map((name) => readFileSync(join(folder, name)))
  const widest = Math.max(...files.map((file) => read(file).pixelWidth))
  return files.filter((file) => read(file).pixelWidth === widest)
}

export async function manyImages(few = FEW_IMAGES): Promise<Row[]> {
  const sources: Buffer[] = []
  for (let i = 0; i < 10 * few; i++) sources.push(await photo(i, [150, 130, 110], 110, 256))
  const small = await bakeCold('few-images', postersOf(sources.slice(0, few), few), 'keep')
  const shared = await bakeCold('shared-images', postersOf(sources.slice(0, few), 10 * few), 'keep')
  const large = await bakeCold('many-images', postersOf(sources, 10 * few), 'keep')
  const what = `${10 * few} images of 256 px in one file, against ${few}`
  return [
    {
      what: `${what}: time`,
      figure: `${large.seconds.toFixed(1)} s, against ${small.seconds.toFixed(1)} s`,
      target: 'at most 10 times',
      holds: large.seconds <= 10 * small.seconds,
    },
    {
      what: `${what}: peak memory`,
      figure: `${large.peakMB.toFixed(0)} MB, against ${shared.peakMB.toFixed(0)} MB with as many materials, and ${small.peakMB.toFixed(0)} MB with a tenth`,
    },
  ]
}

export const images = async (): Promise<Row[]> => [...(await encoding()), ...(await manyImages())]
