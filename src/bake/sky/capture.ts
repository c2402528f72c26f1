import { deserialize, serialize } from 'node:v8'
import { deflateSync, inflateSync } from 'node:zlib'
import sharp from 'sharp'
import { type Box, boxDistance, pointBox, type Vec3 } from '../../format/space.ts'
import { type CaptureMesh, parseCaptureMesh } from '../blockout/capture-mesh.ts'
import type { FileStore } from '../file-store.ts'
import { type Geometry, vertexCount } from '../mesh/geometry.ts'
import type { SharedFile } from '../write/store-model.ts'
import { type CubeFace, FACE_SIZE } from './cube.ts'
import { depthMeshOf } from './depth-mesh.ts'
import { type FaceImage, faceImageOf } from './face-image.ts'
import { clear, createRaster, draw, mayShow } from './raster.ts'

/** A zone as the skybox sees it. */
export interface DistantZone {
  number: number
  captureMesh: string
  bounds: Box
  /** In a layer's sheet, a zone of no layer is not shown, and only hides what is behind it. */
  isOccluder?: true
}

/** One face of a skybox. Each has files of its own, so that a changed zone costs only the faces that show it. */
export interface FaceCapture {
  /** The distant zones that show in it, or hide something that would, by number. */
  shown: Int32Array
  image: SharedFile | null
  /** A file of its `FaceDepth`. */
  depth: string | null
}

/**
 * A face's depth mesh, and its rows of inverse depth, against which a later bake can tell whether a new zone would
 * show.
 */
interface FaceDepth {
  top: number
  /** Deflated 32-bit floats. */
  inverseDepth: Uint8Array
  depthMesh: Geometry
}

/** A face, and where it is seen from: `eye`, and up to `radius` around it. */
export interface FaceCamera {
  store: FileStore
  face: CubeFace
  eye: Vec3
  radius: number
}

const raster = createRaster()
/** Capture meshes are named by content, so a thread may keep them from task to task, up to this many bytes. */
const captureMeshes = { byFile: new Map<string, CaptureMesh>(), bytes: 0, most: 512 * 2 ** 20 }

function captureMeshOf(store: FileStore, file: string): CaptureMesh {
  const known = captureMeshes.byFile.get(file)
  if (known) return known
  if (captureMeshes.bytes > captureMeshes.most) {
    captureMeshes.byFile.clear()
    captureMeshes.bytes = 0
  }
  const bytes = store.get(file)
  const mesh = parseCaptureMesh(bytes)
  captureMeshes.byFile.set(file, mesh)
  captureMeshes.bytes += bytes.length
  return mesh
}

export const readDepth = (store: FileStore, file: string): FaceDepth => deserialize(store.get(file))

/** Whether any of the `added` zones would show in a face that was captured without them. */
export function wouldShow(
  { store, face, eye }: FaceCamera,
  { depth, shown }: FaceCapture,
  added: readonly DistantZone[],
): boolean {
  clear(raster)
  const ahead = added.filter(
    ({ bounds, isOccluder }) => (!isOccluder || shown.length > 0) && mayShow(raster, face, eye, bounds),
  )
  if (ahead.length > 0 && depth) {
    const { top, inverseDepth } = readDepth(store, depth)
    const bytes = inflateSync(inverseDepth)
    new Uint8Array(raster.inverseDepth.buffer).set(bytes, top * FACE_SIZE * 4)
    raster.top = top
    raster.bottom = top + bytes.length / (FACE_SIZE * 4)
  }
  for (const { captureMesh, bounds } of ahead) {
    if (!mayShow(raster, face, eye, bounds)) continue
    const showed = draw(raster, face, eye, captureMeshOf(store, captureMesh), 0)
    if (showed) return true
  }
  return false
}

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

/** Coordinates are multiplied by depth, and divided again for each fragment: that projects the image from the eye. */
function projectOnto(depthMesh: Geometry, { top, rows }: FaceImage): Geometry {
  const { POSITION, _TEXEL } = depthMesh.attributes
  const count = vertexCount(depthMesh)
  const values = new Float32Array(count * 3)
  for (let i = 0; i < values.length; i += 3) {
    const [x, y, depth] = _TEXEL.values.subarray(i, i + 3)
    values.set([(x / FACE_SIZE) * depth, ((y - top) / rows) * depth, depth], i)
  }
  // A textured glTF primitive must have texture coordinates, though the shader reads the projected ones.
  const TEXCOORD_0 = { size: 2, values: new Float32Array(count * 2) }
  return { indices: depthMesh.indices, attributes: { POSITION, TEXCOORD_0, _PROJECTED: { values, size: 3 } } }
}

/** Those that may show in a face, the nearest first, so that most of what is hidden is never read. */
function nearestFirst({ face, eye }: FaceCamera, zones: readonly DistantZone[]): DistantZone[] {
  const at = pointBox(eye)
  return zones
    .filter(({ bounds }) => mayShow(raster, face, eye, bounds))
    .map((zone) => ({ zone, away: boxDistance(at, zone.bounds) }))
    .sort((a, b) => a.away - b.away || (a.zone.captureMesh < b.zone.captureMesh ? -1 : 1))
    .map(({ zone }) => zone)
}

/** A texel is given its zone's index in `zones`, plus `firstIndex`. */
function drawAll({ store, face, eye }: FaceCamera, zones: readonly DistantZone[], firstIndex: number): void {
  for (const [i, { bounds, captureMesh }] of zones.entries()) {
    if (mayShow(raster, face, eye, bounds)) draw(raster, face, eye, captureMeshOf(store, captureMesh), firstIndex + i)
  }
}

/** Clears the texels that `occluders` hide, and adds the numbers of those that did to `shown`. */
function eraseHidden(
  camera: FaceCamera,
  occluders: readonly DistantZone[],
  firstIndex: number,
  shown: Set<number>,
): void {
  const { inverseDepth, mesh } = raster
  // Nothing can be drawn on a texel that is infinitely near, so an occluder is read only where it may hide something.
  for (let i = 0; i < inverseDepth.length; i++) inverseDepth[i] ||= Infinity
  const ahead = nearestFirst(camera, occluders)
  drawAll(camera, ahead, firstIndex)
  for (let i = 0; i < inverseDepth.length; i++) {
    if (inverseDepth[i] === Infinity) inverseDepth[i] = 0
    if (inverseDepth[i] === 0 || mesh[i] < firstIndex) continue
    shown.add(ahead[mesh[i] - firstIndex].number)
    inverseDepth[i] = 0
  }
}

export async function capture(camera: FaceCamera, beyond: readonly DistantZone[]): Promise<FaceCapture> {
  const { store, face, eye, radius } = camera
  clear(raster)
  const far = nearestFirst(
    camera,
    beyond.filter(({ isOccluder }) => !isOccluder),
  )
  const meshAt = (index: number): CaptureMesh => captureMeshOf(store, far[index].captureMesh)
  drawAll(camera, far, 0)
  const { top, bottom } = raster
  const shown = new Set<number>()
  const occluders = beyond.filter(({ isOccluder }) => isOccluder)
  if (top < bottom && occluders.length > 0) eraseHidden(camera, occluders, far.length, shown)
  const inverseDepth = raster.inverseDepth.subarray(top * FACE_SIZE, bottom * FACE_SIZE)
  if (!inverseDepth.some((value) => value > 0)) return { shown: Int32Array.from(shown), image: null, depth: null }
  for (let i = 0; i < inverseDepth.length; i++) {
    if (inverseDepth[i] > 0) shown.add(far[raster.mesh[top * FACE_SIZE + i]].number)
  }
  const image = faceImageOf(raster, face, eye, meshAt)
  const depthMesh = projectOnto(depthMeshOf(raster, face, radius), image)
  return {
    shown: Int32Array.from(shown),
    depth: store.put(
      serialize({ top, inverseDepth: deflateSync(inverseDepth, { level: 1 }), depthMesh } satisfies FaceDepth),
      'depth',
    ),
    image: depthMesh.indices.length > 0 ? await writeImage(store, image) : null,
  }
}
