import { Color, Ray, Triangle, Vector3 } from 'three'
import type { Vec3 } from '../../core/space.ts'
import type { Geometry } from '../mesh/geometry.ts'
import { FACE_SIZE, type Face, unproject } from './cube.ts'
import type { Raster } from './raster.ts'
import { STEP } from './sheet.ts'

/** The rows of one face that hold something, in three layers: colour with coverage, normal, and surface. */
export interface Band {
  top: number
  rows: number
  layers: [Uint8Array, Uint8Array, Uint8Array]
}

/** The GPU decodes the whole atlas as sRGB, so the layers that hold data are encoded that way too. */
const ENCODED = Uint8Array.from({ length: 4096 }, (_, i) =>
  Math.round(new Color().setScalar(i / 4095).convertLinearToSRGB().r * 255),
)
const encode = (value: number): number => ENCODED[Math.round(Math.min(1, Math.max(0, value)) * 4095)]

/** Gives sky texels beside a silhouette its values, so that filtering does not blend the edge with black. */
function bleed({ layers, rows }: Band): void {
  const [colour] = layers
  const words = layers.map((layer) => new Uint32Array(layer.buffer))
  const sides = [1, -1, FACE_SIZE, -FACE_SIZE, FACE_SIZE + 1, FACE_SIZE - 1, 1 - FACE_SIZE, -1 - FACE_SIZE]
  for (let at = 0; at < rows * FACE_SIZE; at++) {
    if (colour[at * 4 + 3] < 255) continue
    for (const side of sides) {
      if (colour[(at + side) * 4 + 3] !== 0) continue
      for (const layer of words) layer[at + side] = layer[at]
      // Not 0: codecs and browsers discard the colour of a texel that is wholly clear.
      colour[(at + side) * 4 + 3] = 16
    }
  }
}

/** Stores what each texel is made of, not how it is lit: the page lights it as it does the blockouts. */
export function bandOf(raster: Raster, face: Face, eye: Vec3, outlineAt: (index: number) => Geometry): Band {
  const top = Math.max(0, raster.top - STEP * 3)
  const rows = Math.min(FACE_SIZE, raster.bottom + STEP * 3) - top
  const layer = (): Uint8Array => new Uint8Array(rows * FACE_SIZE * 4)
  const band: Band = { top, rows, layers: [layer(), layer(), layer()] }
  const [colours, normals, surfaces] = band.layers
  const triangle = new Triangle()
  const ray = new Ray(new Vector3(...eye))
  const [point, shares, normal] = [new Vector3(), new Vector3(), new Vector3()]

  for (let at = raster.top * FACE_SIZE; at < raster.bottom * FACE_SIZE; at++) {
    if (raster.nearness[at] === 0) continue
    const { attributes, indices } = outlineAt(raster.outline[at])
    const first = raster.triangle[at] * 3
    const a = indices[first]
    const b = indices[first + 1]
    const c = indices[first + 2]
    triangle.a.fromArray(attributes.POSITION.values, a * 3)
    triangle.b.fromArray(attributes.POSITION.values, b * 3)
    triangle.c.fromArray(attributes.POSITION.values, c * 3)
    ray.direction.fromArray(unproject(face, (at % FACE_SIZE) + 0.5, Math.floor(at / FACE_SIZE) + 0.5, 1))
    if (!triangle.getBarycoord(ray.at(1 / raster.nearness[at], point), shares)) shares.set(1, 0, 0)
    const mix = ({ values, size }: Geometry['attributes'][string], i: number): number =>
      values[a * size + i] * shares.x + values[b * size + i] * shares.y + values[c * size + i] * shares.z
    normal.set(mix(attributes.NORMAL, 0), mix(attributes.NORMAL, 1), mix(attributes.NORMAL, 2)).normalize()
    if (!triangle.isFrontFacing(ray.direction)) normal.negate()

    const out = (at - top * FACE_SIZE) * 4
    for (let i = 0; i < 3; i++) {
      colours[out + i] = encode(mix(attributes.COLOR_0, i))
      // Coarse steps cost little light and let the image compress.
      normals[out + i] = encode(Math.round(normal.getComponent(i) * 16) / 32 + 0.5)
      surfaces[out + i] = encode(Math.round(mix(attributes._SURFACE, i) * 16) / 16)
    }
    colours[out + 3] = normals[out + 3] = surfaces[out + 3] = 255
  }
  bleed(band)
  return band
}
