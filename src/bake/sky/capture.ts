import { deserialize, serialize } from 'node:v8'
import { deflateSync, inflateSync } from 'node:zlib'
import sharp from 'sharp'
import { type Box, boxDistance, pointBox, type Vec3 } from '../../format/space.ts'
import type { FileStore } from '../file-store.ts'
import { type Geometry, vertexCount } from '../mesh/geometry.ts'
import type { SharedFile } from '../write/model-writer.ts'
import { type Band, bandOf } from './atlas.ts'
import { FACE_SIZE, type Face } from './cube.ts'
import { clear, createRaster, draw, mayShow } from './raster.ts'
import { sheetOf } from './sheet.ts'

/** A zone as the skybox sees it. */
export interface Landmark {
  number: number
  outline: string
  bounds: Box
}

/** One face of a skybox. Each has files of its own, so that a changed zone costs only the faces that show it. */
export interface Capture {
  /** The landmarks that show in it, by number. */
  shown: Int32Array
  image: SharedFile | null
  /** A file of its `Depth`. */
  depth: string | null
}

/** The rows of nearness against which a later bake can tell whether something new would show, and their sheet. */
interface Depth {
  top: number
  /** Deflated 32-bit floats. */
  nearness: Uint8Array
  sheet: Geometry
}

/** A face, and where it is seen from: `eye`, and up to `radius` around it. */
export interface Outlook {
  store: FileStore
  face: Face
  eye: Vec3
  radius: number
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

export const readDepth = (store: FileStore, file: string): Depth => deserialize(store.get(file))

export function wouldShow({ store, face, eye }: Outlook, { depth }: Capture, fresh: readonly Landmark[]): boolean {
  clear(raster)
  const ahead = fresh.filter(({ bounds }) => mayShow(raster, face, eye, bounds))
  if (ahead.length > 0 && depth) {
    const { top, nearness } = readDepth(store, depth)
    const bytes = inflateSync(nearness)
    new Uint8Array(raster.nearness.buffer).set(bytes, top * FACE_SIZE * 4)
    Object.assign(raster, { top, bottom: top + bytes.length / (FACE_SIZE * 4) })
  }
  return ahead.some(
    ({ outline, bounds }) =>
      mayShow(raster, face, eye, bounds) && draw(raster, face, eye, outlineOf(store, outline), 0),
  )
}

/** The three layers lie side by side. */
async function writeImage(store: FileStore, { layers, rows }: Band): Promise<SharedFile> {
  const length = FACE_SIZE * 4
  const pixels = Buffer.alloc(rows * 3 * length)
  for (const [i, layer] of layers.entries()) {
    for (let y = 0; y < rows; y++) pixels.set(layer.subarray(y * length, (y + 1) * length), (y * 3 + i) * length)
  }
  const image = await sharp(pixels, { raw: { width: FACE_SIZE * 3, height: rows, channels: 4 } })
    // Lossless WebP is a third smaller at twenty times the work, which would be most of a landscape's bake.
    .png()
    .toBuffer()
  return { file: store.put(image, 'png'), bytes: image.length, memory: pixels.length }
}

/** Coordinates are multiplied by depth, and divided again for each fragment: that projects the image from the eye. */
function projectOnto(sheet: Geometry, { top, rows }: Band): Geometry {
  const { POSITION, _TEXEL } = sheet.attributes
  const count = vertexCount(sheet)
  const values = new Float32Array(count * 3)
  for (let i = 0; i < values.length; i += 3) {
    const [x, y, depth] = _TEXEL.values.subarray(i, i + 3)
    values.set([(x / FACE_SIZE) * depth, ((y - top) / rows) * depth, depth], i)
  }
  // A textured glTF primitive must have texture coordinates, though the shader reads the projected ones.
  const TEXCOORD_0 = { size: 2, values: new Float32Array(count * 2) }
  return { indices: sheet.indices, attributes: { POSITION, TEXCOORD_0, _PROJECTED: { values, size: 3 } } }
}

export async function capture({ store, face, eye, radius }: Outlook, beyond: readonly Landmark[]): Promise<Capture> {
  clear(raster)
  const at = pointBox(eye)
  // Nearest first, so that most of what is hidden is never read.
  const far = beyond
    .filter(({ bounds }) => mayShow(raster, face, eye, bounds))
    .map(({ number, outline, bounds }) => ({ number, outline, bounds, away: boxDistance(at, bounds) }))
    .sort((a, b) => a.away - b.away || (a.outline < b.outline ? -1 : 1))
  const outlineAt = (index: number): Geometry => outlineOf(store, far[index].outline)
  far.forEach(({ bounds }, index) => {
    if (mayShow(raster, face, eye, bounds)) draw(raster, face, eye, outlineAt(index), index)
  })
  const { top, bottom } = raster
  if (top >= bottom) return { shown: new Int32Array(), image: null, depth: null }
  const nearness = raster.nearness.subarray(top * FACE_SIZE, bottom * FACE_SIZE)
  const shown = new Set<number>()
  for (let i = 0; i < nearness.length; i++) if (nearness[i] > 0) shown.add(raster.outline[top * FACE_SIZE + i])
  const band = bandOf(raster, face, eye, outlineAt)
  const sheet = projectOnto(sheetOf(raster, face, radius), band)
  return {
    shown: Int32Array.from(shown, (index) => far[index].number),
    depth: store.put(serialize({ top, nearness: deflateSync(nearness, { level: 1 }), sheet } satisfies Depth), 'depth'),
    image: sheet.indices.length > 0 ? await writeImage(store, band) : null,
  }
}
