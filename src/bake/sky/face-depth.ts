// What a capture leaves for later bakes, and how they tell from it whether a change to a zone would be seen.
import { deserialize, serialize } from 'node:v8'
import { deflateSync, inflateSync } from 'node:zlib'
import { type CubeFace, decodeDepth, encodeDepth, FACE_SIZE, type FaceRows, unproject } from '../../format/cube.ts'
import { containsBox, extentOf, grow, plus, pointBox } from '../../format/space.ts'
import type { FileStore } from '../file-store.ts'
import type { Geometry } from '../mesh/geometry.ts'
import { type DistantZone, distanceFromEye, type Outlook, readCaptureMesh, texelAt } from './distant-parts.ts'
import { clear, createRaster, draw, openRows, type Raster, type Rectangle, rectangleOf } from './raster.ts'

/** The depth of each texel in some rows of a face, as `encodeDepth` has it, or 0 where it sees the sky. */
export interface DepthRows {
  top: number
  /** Deflated, of 16 bits each. */
  codes: Uint8Array
}

export interface FaceDepth extends DepthRows {
  /** The mesh that its image is drawn on. */
  sheet: { face: FaceRows; mesh: Geometry } | null
}

/** A zone that has come or gone since a capture. One that has changed has done both. */
export interface ZoneChange extends DistantZone {
  isGone: boolean
  /** In a layer's sheet, a zone of no layer is not shown, and only hides what is behind it. */
  isOccluder: boolean
}

/** One face of one region's sky. */
export interface FaceCamera extends Outlook {
  store: FileStore
  face: CubeFace
}

/** A zone may have been captured this many texels outside its bounds: as part of a group, and at a rounded depth. */
const MARGIN_TEXELS = 2
const raster = createRaster()

export function depthRowsOf({ inverseDepth, top, bottom }: Raster): DepthRows {
  const codes = new Uint16Array((bottom - top) * FACE_SIZE)
  for (let i = 0, at = top * FACE_SIZE; i < codes.length; i++, at++) {
    if (inverseDepth[at] > 0) codes[i] = encodeDepth(1 / inverseDepth[at])
  }
  return { top, codes: deflateSync(codes, { level: 1 }) }
}

export const writeDepth = (store: FileStore, depth: FaceDepth): string => store.put(serialize(depth), 'depth')

export const readDepth = (store: FileStore, file: string): FaceDepth => deserialize(store.get(file))

type CodeAt = (x: number, y: number) => number

function readCodes(store: FileStore, file: string | null): CodeAt {
  if (!file) return () => 0
  const { top, codes } = readDepth(store, file)
  const values = new Uint16Array(new Uint8Array(inflateSync(codes)).buffer)
  return (x, y) => values[(y - top) * FACE_SIZE + x] ?? 0
}

/** Whether any texel shows a point inside `zone`'s bounds. */
function wasShown({ face, eye }: FaceCamera, zone: ZoneChange, area: Rectangle, codeAt: CodeAt): boolean {
  for (let y = area.top; y <= area.bottom; y++) {
    for (let x = area.left; x <= area.right; x++) {
      const code = codeAt(x, y)
      if (code === 0 || decodeDepth(code) < area.nearest) continue
      if (containsBox(zone.bounds, pointBox(plus(eye, unproject(face, x + 0.5, y + 0.5, decodeDepth(code))))))
        return true
    }
  }
  return false
}

function wouldShow({ store, face, eye }: FaceCamera, zone: ZoneChange, area: Rectangle, codeAt: CodeAt): boolean {
  clear(raster)
  raster.top = area.top
  raster.bottom = area.bottom + 1
  // Nothing can be drawn on a texel that is infinitely near.
  const sky = zone.isOccluder ? Infinity : 0
  for (let y = area.top; y <= area.bottom; y++) {
    for (let x = area.left; x <= area.right; x++) {
      const code = codeAt(x, y)
      raster.inverseDepth[y * FACE_SIZE + x] = code === 0 ? sky : 1 / decodeDepth(code + 1)
    }
  }
  const rows = openRows(raster, face, eye, zone.bounds)
  return rows !== null && draw(raster, face, eye, readCaptureMesh(store, zone.captureMesh), 0, rows)
}

/**
 * Whether any of the distant `changes` would be seen in a face whose `FaceDepth` is in the file `depth`. It asks about
 * zones and not their groups, since a group that is simplified anew differs all over, though by less than a texel.
 */
export function showsChange(camera: FaceCamera, depth: string | null, changes: readonly ZoneChange[]): boolean {
  let codeAt: CodeAt | undefined
  return changes.some((change) => {
    const margin = MARGIN_TEXELS * texelAt(distanceFromEye(camera, change) + extentOf(change.bounds))
    const zone = change.isGone ? { ...change, bounds: grow(change.bounds, margin) } : change
    const area = rectangleOf(camera.face, camera.eye, zone.bounds)
    if (!area) return false
    codeAt ??= readCodes(camera.store, depth)
    return zone.isGone ? wasShown(camera, zone, area, codeAt) : wouldShow(camera, zone, area, codeAt)
  })
}
