import {
  BufferAttribute,
  type BufferGeometry,
  Color,
  type ColorRepresentation,
  ConeGeometry,
  CylinderGeometry,
  IcosahedronGeometry,
  MathUtils,
  PlaneGeometry,
} from 'three'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'

/** A repeatable number from 0 to 1 for a pair of integers. */
export function hash(x: number, z: number): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(z + 0x3c6ef372, 0x165667b1)
  bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d)
  bits = Math.imul(bits ^ (bits >>> 13), 0x297a2d39)
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32
}

/** A repeatable stream of numbers from 0 to 1. */
export function seeded(seed: number): () => number {
  let count = 0
  return () => hash(seed, count++)
}

/** Smooth noise from 0 to 1, with features about one unit across. */
export function noise(x: number, z: number): number {
  const [i, j] = [Math.floor(x), Math.floor(z)]
  const [u, v] = [x - i, z - j].map((t) => MathUtils.smoothstep(t, 0, 1))
  return MathUtils.lerp(
    MathUtils.lerp(hash(i, j), hash(i + 1, j), u),
    MathUtils.lerp(hash(i, j + 1), hash(i + 1, j + 1), u),
    v,
  )
}

export interface Land {
  height(x: number, z: number): number
  colour(x: number, y: number, z: number): Color
}

/** A square of ground in world coordinates, centred on (x, z), with vertex colours. */
export function terrain(
  { height, colour }: Land,
  x: number,
  z: number,
  size: number,
  segments: number,
): BufferGeometry {
  const geometry = new PlaneGeometry(size, size, segments, segments)
    .rotateX(-Math.PI / 2)
    .translate(x, 0, z)
    .deleteAttribute('uv')
  const { position, normal } = geometry.attributes
  const colours = new BufferAttribute(new Float32Array(position.count * 3), 3)
  for (let i = 0; i < position.count; i++) {
    const [px, pz] = [position.getX(i), position.getZ(i)]
    position.setY(i, height(px, pz))
    // From the height function, not the mesh, so that neighbours shade alike along their seam.
    const [dx, dz] = [height(px - 0.5, pz) - height(px + 0.5, pz), height(px, pz - 0.5) - height(px, pz + 0.5)]
    const length = Math.hypot(dx, 1, dz)
    normal.setXYZ(i, dx / length, 1 / length, dz / length)
    colour(px, position.getY(i), pz).toArray(colours.array, i * 3)
  }
  return geometry.setAttribute('color', colours)
}

/** Joins coloured shapes into one faceted geometry. */
export function faceted(...shapes: [BufferGeometry, ColorRepresentation][]): BufferGeometry {
  const painted = shapes.map(([shape, colour]) => {
    const geometry = (shape.index ? shape.toNonIndexed() : shape).deleteAttribute('uv')
    geometry.computeVertexNormals()
    const rgb = new Color(colour).toArray()
    return geometry.setAttribute(
      'color',
      new BufferAttribute(
        new Float32Array(geometry.attributes.position.count * 3).map((_, i) => rgb[i % 3]),
        3,
      ),
    )
  })
  return mergeGeometries(painted)
}

export const pine = (): BufferGeometry =>
  faceted(
    [new CylinderGeometry(0.22, 0.32, 3, 6, 1, true).translate(0, 1, 0), '#6b4a32'],
    [new ConeGeometry(2.1, 3.6, 7).translate(0, 4, 0), '#2f6b45'],
    [new ConeGeometry(1.5, 3.2, 7).rotateY(0.4).translate(0, 6, 0), '#3b7d4e'],
  )

export const oak = (): BufferGeometry =>
  faceted(
    [new CylinderGeometry(0.25, 0.4, 4, 6, 1, true).translate(0, 1.5, 0), '#75523a'],
    [new IcosahedronGeometry(2.2, 1).scale(1, 0.85, 1).translate(0, 4.6, 0), '#6ba644'],
    [new IcosahedronGeometry(1.4, 0).translate(1.5, 3.8, 0.6), '#7db84f'],
  )
