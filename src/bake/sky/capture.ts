import sharp from 'sharp'
import { FACE_SIZE } from '../../format/cube.ts'
import { widthOf } from '../../format/space.ts'
import type { FileStore } from '../file-store.ts'
import type { SharedFile } from '../write/store-model.ts'
import { depthMeshOf } from './depth-mesh.ts'
import { distanceFromEye, isNear, readCaptureMesh, readParts, texelAt } from './distant-parts.ts'
import { depthRowsOf, type FaceCamera, writeDepth } from './face-depth.ts'
import { type FaceImage, faceImageOf } from './face-image.ts'
import { clear, createRaster, draw, openRows } from './raster.ts'

/** One face of a skybox. Each has files of its own, so that a changed zone costs only the faces that show it. */
export interface FaceCapture {
  image: SharedFile | null
  /** A file of its `FaceDepth`. */
  depth: string | null
}

/** Files of the largest parts of the world. */
export interface SkyScene {
  shown: string
  /** For a layer's sheet: the zones of no layer, which only hide what is behind them. */
  occluders?: string
}

const raster = createRaster()

/** The three layers lie side by side. */
async function writeImage(store: FileStore, { layers, rows }: FaceImage): Promise<SharedFile> {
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

/**
 * Draws the distant parts in a file, the nearest first, so that most of what is hidden is never read. A group serves
 * for its zones where its error is under a texel. Each mesh is added to `drawn`, and its texels get its index there.
 */
function drawParts(camera: FaceCamera, file: string, drawn: string[]): void {
  const { store, face, eye } = camera
  const parts = readParts(store, file).map((part) => ({ part, distance: distanceFromEye(camera, part) }))
  for (const { part, distance } of parts.sort((a, b) => a.distance - b.distance)) {
    const isLeftOut = isNear(camera, part)
    const rows = isLeftOut && 'id' in part ? null : openRows(raster, face, eye, part.bounds)
    if (!rows) continue
    if ('parts' in part && (isLeftOut || part.error > texelAt(distance))) drawParts(camera, part.parts, drawn)
    else draw(raster, face, eye, readCaptureMesh(store, part.captureMesh), drawn.push(part.captureMesh) - 1, rows)
  }
}

/** Draws only where something is drawn already. */
function drawOccluders(camera: FaceCamera, file: string, drawn: string[]): void {
  const { inverseDepth } = raster
  // Nothing can be drawn on a texel that is infinitely near, so an occluder is read only where it may hide something.
  for (let i = 0; i < inverseDepth.length; i++) inverseDepth[i] ||= Infinity
  drawParts(camera, file, drawn)
  for (let i = 0; i < inverseDepth.length; i++) if (inverseDepth[i] === Infinity) inverseDepth[i] = 0
}

/** Clears the texels of the meshes from `first` on. */
function eraseFrom(first: number): void {
  const { inverseDepth, mesh, top, bottom } = raster
  for (let i = top * FACE_SIZE; i < bottom * FACE_SIZE; i++) if (mesh[i] >= first) inverseDepth[i] = 0
}

export async function capture(camera: FaceCamera, { shown, occluders }: SkyScene): Promise<FaceCapture> {
  const { store, face, eye, area } = camera
  const drawn: string[] = []
  clear(raster)
  drawParts(camera, shown, drawn)
  if (raster.top >= raster.bottom) return { image: null, depth: null }
  const firstOccluder = drawn.length
  if (occluders) drawOccluders(camera, occluders, drawn)
  // With the occluders, so that a later bake knows what they hide.
  const depthRows = depthRowsOf(raster)
  if (occluders) eraseFrom(firstOccluder)

  const mesh = depthMeshOf(raster, widthOf(area) / 2)
  if (mesh.indices.length === 0) return { image: null, depth: writeDepth(store, { ...depthRows, sheet: null }) }
  const image = faceImageOf(raster, face, eye, (index) => readCaptureMesh(store, drawn[index]))
  const sheet = { face: { ...face, top: image.top, rows: image.rows }, mesh }
  return { depth: writeDepth(store, { ...depthRows, sheet }), image: await writeImage(store, image) }
}
