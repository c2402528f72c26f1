import { Color, Vector3 } from 'three'
import { type CubeFace, FACE_SIZE } from '../../format/cube.ts'
import { minus, type Vec3 } from '../../format/space.ts'
import type { CaptureMesh } from '../blockout/capture-mesh.ts'
import type { Raster } from './raster.ts'

/** The rows of one face that hold something, in three layers: colour with coverage, normal, and surface. */
export interface FaceImage {
  top: number
  rows: number
  layers: [Uint8Array, Uint8Array, Uint8Array]
}

/** Clear rows above and below. The mesh reaches farther, and there the GPU repeats the last of them. */
const MARGIN_ROWS = 2

/** The GPU decodes the whole image as sRGB, so the layers that hold data are encoded that way too. */
const ENCODED = Uint8Array.from({ length: 4096 }, (_, i) =>
  Math.round(new Color().setScalar(i / 4095).convertLinearToSRGB().r * 255),
)
const encode = (value: number): number => ENCODED[Math.round(Math.min(1, Math.max(0, value)) * 4095)]

/** Gives sky texels beside a silhouette its values, so that filtering does not blend the edge with black. */
function bleed({ layers, rows }: FaceImage): void {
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

/** Interpolates one triangle's colour, normal and surface, three numbers each, where a ray from the eye meets it. */
function createShader(eye: Vec3): {
  load(mesh: CaptureMesh, triangle: number): void
  along(ray: number[]): Float64Array
} {
  const localEye = new Vector3()
  const corners = [new Vector3(), new Vector3(), new Vector3()]
  /** A ray's dot product with each of these is, up to a common factor, the weight of one corner. */
  const weights = [new Vector3(), new Vector3(), new Vector3()]
  const stored = new Float64Array(27)
  const mixed = new Float64Array(9)
  return {
    load({ origin, geometry: { attributes, indices } }, triangle) {
      localEye.fromArray(minus(eye, origin))
      const points = attributes.POSITION.values
      const colours = attributes.COLOR_0.values
      const normals = attributes.NORMAL.values
      const surfaces = attributes._SURFACE.values
      for (let k = 0; k < 3; k++) {
        const at = indices[triangle * 3 + k] * 3
        corners[k].set(points[at], points[at + 1], points[at + 2]).sub(localEye)
      }
      for (let k = 0; k < 3; k++) weights[k].crossVectors(corners[(k + 1) % 3], corners[(k + 2) % 3])
      const side = corners[0].dot(weights[0]) < 0 ? 1 : -1
      for (let k = 0; k < 3; k++) {
        const vertex = indices[triangle * 3 + k]
        for (let i = 0; i < 3; i++) {
          stored[k * 9 + i] = colours[vertex * 4 + i]
          stored[k * 9 + 3 + i] = normals[vertex * 3 + i] * side
          stored[k * 9 + 6 + i] = surfaces[vertex * 4 + i]
        }
      }
    },
    along(ray) {
      const a = weights[0].x * ray[0] + weights[0].y * ray[1] + weights[0].z * ray[2]
      const b = weights[1].x * ray[0] + weights[1].y * ray[1] + weights[1].z * ray[2]
      const c = weights[2].x * ray[0] + weights[2].y * ray[1] + weights[2].z * ray[2]
      const scale = 1 / (a + b + c)
      for (let i = 0; i < 9; i++) mixed[i] = (stored[i] * a + stored[9 + i] * b + stored[18 + i] * c) * scale
      return mixed
    },
  }
}

/** The alpha of the surface layer: a triangle's flags, as if it had two sides. */
function flagsOf({ geometry: { attributes, indices } }: CaptureMesh, triangle: number): number {
  const flags = attributes._SURFACE.values[indices[triangle * 3] * 4 + 3]
  return Math.round(Math.max(flags, 1 - flags) * 255)
}

/** Stores what each texel is made of, not how it is lit: the page lights it as it does the blockouts. */
export function faceImageOf(
  raster: Raster,
  face: CubeFace,
  eye: Vec3,
  meshAt: (index: number) => CaptureMesh,
): FaceImage {
  const top = Math.max(0, raster.top - MARGIN_ROWS)
  const rows = Math.min(FACE_SIZE, raster.bottom + MARGIN_ROWS) - top
  const layer = (): Uint8Array => new Uint8Array(rows * FACE_SIZE * 4)
  const image: FaceImage = { top, rows, layers: [layer(), layer(), layer()] }
  const [colours, normals, surfaces] = image.layers
  const { axes, signs } = face
  const shader = createShader(eye)
  const ray = [0, 0, 0]
  ray[axes[0]] = signs[0]
  const meshes: CaptureMesh[] = []
  let mesh = -1
  let triangle = -1
  let flags = 255
  for (let at = raster.top * FACE_SIZE; at < raster.bottom * FACE_SIZE; at++) {
    if (raster.inverseDepth[at] === 0) continue
    if (raster.mesh[at] !== mesh || raster.triangle[at] !== triangle) {
      mesh = raster.mesh[at]
      triangle = raster.triangle[at]
      meshes[mesh] ??= meshAt(mesh)
      shader.load(meshes[mesh], triangle)
      flags = flagsOf(meshes[mesh], triangle)
    }
    ray[axes[1]] = signs[1] * ((2 * (at % FACE_SIZE) + 1) / FACE_SIZE - 1)
    ray[axes[2]] = signs[2] * ((2 * Math.floor(at / FACE_SIZE) + 1) / FACE_SIZE - 1)
    const values = shader.along(ray)
    const length = Math.sqrt(values[3] ** 2 + values[4] ** 2 + values[5] ** 2) || 1
    const out = (at - top * FACE_SIZE) * 4
    for (let i = 0; i < 3; i++) {
      colours[out + i] = encode(values[i])
      // Coarse steps cost little light and let the image compress.
      normals[out + i] = encode(Math.round((values[3 + i] / length) * 16) / 32 + 0.5)
      surfaces[out + i] = encode(Math.round(values[6 + i] * 16) / 16)
    }
    colours[out + 3] = 255
    normals[out + 3] = 255
    surfaces[out + 3] = flags
  }
  bleed(image)
  return image
}
