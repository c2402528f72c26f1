import { deserialize } from 'node:v8'
import { deflateSync, inflateSync } from 'node:zlib'
import sharp from 'sharp'
import { type AssetRef, BAKED_KEY, type BakedMaterial } from '../../core/format.ts'
import { type Box, gap, pointBox, type Vec3 } from '../../core/space.ts'
import { type FileStore, openFileStore } from '../file-store.ts'
import { type Geometry, joined, vertexCount } from '../mesh/geometry.ts'
import { createModelWriter } from '../write/model-writer.ts'
import { type Band, bandOf } from './atlas.ts'
import { FACE_SIZE, FACES } from './cube.ts'
import { clear, createRaster, draw, mayShow } from './raster.ts'
import { sheetOf } from './sheet.ts'

/** A zone as the skybox sees it. */
export interface Landmark {
  outline: string
  bounds: Box
}

export interface Sky {
  asset: AssetRef | null
  /** The outlines that show in it. */
  shown: string[]
  /** A file of its depth, against which a later bake can tell whether something new would show. */
  depth: string | null
}

export interface SkyJob {
  eye: Vec3
  radius: number
  /** The landmarks that are drawn as geometry from this region, by number. */
  near: number[]
  /** The last bake's sky, if all that it shows is unchanged. It stands unless one of `fresh` would show. */
  previous?: Sky
}

export interface SkyTask {
  store: string
  landmarks: Landmark[]
  /** The landmarks that the last bake did not have, by number. */
  fresh: number[]
  jobs: SkyJob[]
}

const raster = createRaster()
/** Outlines are named by content, so a thread may keep them from task to task, up to this many bytes. */
const outlines = { byFile: new Map<string, Geometry>(), bytes: 0, most: 512 * 2 ** 20 }

function outlineOf(store: FileStore, file: string): Geometry {
  let geometry = outlines.byFile.get(file)
  if (geometry) return geometry
  if (outlines.bytes > outlines.most) {
    outlines.byFile.clear()
    outlines.bytes = 0
  }
  const bytes = store.get(file)
  geometry = deserialize(bytes) as Geometry
  outlines.byFile.set(file, geometry)
  outlines.bytes += bytes.length
  return geometry
}

/** For each face, its first row and its rows of nearness. */
type Depth = [number, number][]

function wouldShow(store: FileStore, { eye, previous }: SkyJob, fresh: Landmark[]): boolean {
  if (fresh.length === 0) return false
  if (!previous?.depth) return true
  const bytes = inflateSync(store.get(previous.depth))
  const end = bytes.indexOf('\n')
  const depth: Depth = JSON.parse(bytes.toString('utf8', 0, end))
  const values = new Float32Array(new Uint8Array(bytes.subarray(end + 1)).buffer)
  let read = 0
  return FACES.some((face, i) => {
    const [top, bottom] = depth[i]
    clear(raster)
    const length = Math.max(0, bottom - top) * FACE_SIZE
    if (length > 0) raster.nearness.set(values.subarray(read, read + length), top * FACE_SIZE)
    Object.assign(raster, { top, bottom })
    read += length
    return fresh.some(
      ({ outline, bounds }) =>
        mayShow(raster, face, eye, bounds) && draw(raster, face, eye, outlineOf(store, outline), 0),
    )
  })
}

async function writeSky(store: FileStore, eye: Vec3, faces: { band: Band; sheet: Geometry }[]): Promise<AssetRef> {
  const rows = faces.reduce((sum, { band }) => sum + band.rows, 0)
  // The three layers lie side by side, and the faces' bands one above the other.
  const pixels = Buffer.alloc(rows * FACE_SIZE * 3 * 4)
  let row = 0
  const sheets = faces.map(({ band, sheet }): Geometry => {
    for (const [i, layer] of band.layers.entries()) {
      for (let y = 0; y < band.rows; y++)
        pixels.set(layer.subarray(y * FACE_SIZE * 4, (y + 1) * FACE_SIZE * 4), ((row + y) * 3 + i) * FACE_SIZE * 4)
    }
    // Coordinates are multiplied by depth, and divided again for each fragment: that projects the image from the eye.
    const texels = sheet.attributes._TEXEL.values
    const values = new Float32Array(vertexCount(sheet) * 3)
    for (let i = 0; i < values.length; i += 3) {
      const depth = texels[i + 2]
      values.set([(texels[i] / FACE_SIZE) * depth, ((texels[i + 1] - band.top + row) / rows) * depth, depth], i)
    }
    row += band.rows
    return {
      indices: sheet.indices,
      attributes: { POSITION: sheet.attributes.POSITION, _PROJECTED: { values, size: 3 } },
    }
  })
  const image = await sharp(pixels, { raw: { width: FACE_SIZE * 3, height: rows, channels: 4 } })
    .webp({ lossless: true, effort: 0, quality: 25 })
    .toBuffer()
  const file = store.put(image, 'webp')

  const writer = createModelWriter(store, pointBox(eye))
  const texture = writer.document
    .createTexture('sky')
    .setImage(new Uint8Array(1))
    .setMimeType('image/webp')
    .setURI(file)
  const material = writer.document
    .createMaterial('sky')
    .setDoubleSided(true)
    .setBaseColorTexture(texture)
    .setExtras({ [BAKED_KEY]: { shader: 'sky' } satisfies BakedMaterial })
  const [LINEAR, CLAMP] = [9729, 33071] as const
  material.getBaseColorTextureInfo()?.setMinFilter(LINEAR).setMagFilter(LINEAR).setWrapS(CLAMP).setWrapT(CLAMP)
  const sheet = joined(sheets)
  // A textured glTF primitive must have texture coordinates, though the shader reads the projected ones.
  sheet.attributes.TEXCOORD_0 = { size: 2, values: new Float32Array(vertexCount(sheet) * 2) }
  writer.group(writer.document.createScene(), '').setTranslation(eye).setMesh(writer.mesh(sheet, material))
  return writer.finish(new Map([[file, { file, bytes: image.length, memory: pixels.length }]]))
}

async function capture(store: FileStore, { eye, radius }: SkyJob, far: Landmark[]): Promise<Sky> {
  const at = pointBox(eye)
  // Nearest first, so that most of what is hidden is never read.
  const order = far
    .map((landmark) => ({ outline: landmark.outline, bounds: landmark.bounds, away: gap(at, landmark.bounds) }))
    .sort((a, b) => a.away - b.away || (a.outline < b.outline ? -1 : 1))
  const outlineAt = (index: number): Geometry => outlineOf(store, order[index].outline)
  const shown = new Set<number>()
  const faces: { band: Band; sheet: Geometry }[] = []
  const depth: Depth = []
  const nearness: Uint8Array[] = []
  for (const face of FACES) {
    clear(raster)
    order.forEach(({ bounds }, index) => {
      if (mayShow(raster, face, eye, bounds)) draw(raster, face, eye, outlineAt(index), index)
    })
    depth.push([raster.top, raster.bottom])
    if (raster.top >= raster.bottom) continue
    const drawn = raster.nearness.slice(raster.top * FACE_SIZE, raster.bottom * FACE_SIZE)
    for (let i = 0; i < drawn.length; i++) if (drawn[i] > 0) shown.add(raster.outline[raster.top * FACE_SIZE + i])
    nearness.push(new Uint8Array(drawn.buffer))
    const sheet = sheetOf(raster, face, radius)
    if (sheet.indices.length > 0) faces.push({ band: bandOf(raster, face, eye, outlineAt), sheet })
  }
  return {
    asset: faces.length > 0 ? await writeSky(store, eye, faces) : null,
    shown: [...shown].map((index) => order[index].outline),
    depth: store.put(
      deflateSync(Buffer.concat([Buffer.from(`${JSON.stringify(depth)}\n`), ...nearness]), { level: 1 }),
      'depth',
    ),
  }
}

/** Captures the skybox of each job's region, unless the one it has is still true. */
export async function bakeSkies({
  store: folder,
  landmarks,
  fresh,
  jobs,
}: SkyTask): Promise<{ sky: Sky; captured: boolean }[]> {
  const store = openFileStore(folder)
  const results = []
  for (const job of jobs) {
    const near = new Set(job.near)
    const stands =
      job.previous &&
      !wouldShow(
        store,
        job,
        fresh.filter((index) => !near.has(index)).map((index) => landmarks[index]),
      )
    const sky =
      (stands && job.previous) ||
      (await capture(
        store,
        job,
        landmarks.filter((_, index) => !near.has(index)),
      ))
    results.push({ sky, captured: !stands })
  }
  return results
}
