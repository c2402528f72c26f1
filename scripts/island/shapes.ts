// A small kit of coloured shapes. Each stands on its origin, unless it says otherwise.
import {
  BoxGeometry,
  BufferAttribute,
  BufferGeometry,
  Color,
  CylinderGeometry,
  Euler,
  IcosahedronGeometry,
  Matrix4,
  PlaneGeometry,
  Quaternion,
  Vector3,
} from 'three'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'
import type { Vec3 } from '../../src/format/space.ts'
import { hash } from '../art/nature.ts'

export type Shape = BufferGeometry
export type Shapes = Shape | Shapes[]

export const TAU = 2 * Math.PI
export const COLOURS = {
  wood: '#a9784a',
  beam: '#6b4630',
  bark: '#7a5538',
  stone: '#a7a29a',
  sandstone: '#cfc2ab',
  rope: '#dcc596',
  slate: '#7c7f88',
  marble: '#ddd3bd',
  plaster: '#f6ead2',
  iron: '#3c4048',
  red: '#cf5440',
  gold: '#f0c04f',
  straw: '#e3bb5c',
  moss: '#6f9c47',
  white: '#f7f4ec',
}

export const times = <Item>(count: number, make: (i: number) => Item): Item[] =>
  Array.from({ length: count }, (_, i) => make(i))
export const bothSides = <Item>(make: (side: number) => Item): Item[] => [make(-1), make(1)]
/** A point on a level circle. */
export const polar = (angle: number, radius: number, y = 0): Vec3 => [
  Math.sin(angle) * radius,
  y,
  Math.cos(angle) * radius,
]

/** Facets it, and colours each pair of triangles a shade apart from the rest. */
function painted(geometry: BufferGeometry, colour: string, at: Vec3 = [0, 0, 0], turn: Vec3 = [0, 0, 0]): Shape {
  const shape = (geometry.index ? geometry.toNonIndexed() : geometry).deleteAttribute('uv')
  shape.applyQuaternion(new Quaternion().setFromEuler(new Euler(...turn, 'YXZ'))).translate(...at)
  shape.computeVertexNormals()
  const { count } = shape.attributes.position
  const [rgb, seed] = [[...new Color(colour).toArray(), 1], Math.round(at[0] * 91 + at[1] * 57 + at[2] * 33)]
  const shade = (i: number): number => (i % 4 === 3 ? 1 : 0.88 + 0.12 * hash(seed, Math.floor(i / 24)))
  const bytes = Uint8Array.from({ length: count * 4 }, (_, i) => Math.round(255 * rgb[i % 4] * shade(i)))
  return shape.setAttribute('color', new BufferAttribute(bytes, 4, true))
}

export const box = ([width, height, depth]: Vec3, colour: string, at?: Vec3, turn?: Vec3): Shape =>
  painted(new BoxGeometry(width, height, depth).translate(0, height / 2, 0), colour, at, turn)

/** A cylinder or a cone. */
export const pole = ([foot, top, height]: Vec3, sides: number, colour: string, at?: Vec3, turn?: Vec3): Shape =>
  painted(new CylinderGeometry(top, foot, height, sides).translate(0, height / 2, 0), colour, at, turn)

/** A pole with no ends. */
export const tube = ([foot, top, height]: Vec3, sides: number, colour: string, at?: Vec3, turn?: Vec3): Shape =>
  painted(new CylinderGeometry(top, foot, height, sides, 1, true).translate(0, height / 2, 0), colour, at, turn)

/** An upright rectangle that faces +Z. */
export const panel = (width: number, height: number, colour: string, at?: Vec3, turn?: Vec3): Shape =>
  painted(new PlaneGeometry(width, height).translate(0, height / 2, 0), colour, at, turn)

/** A cone with no base, for what is only seen from outside. */
export const spike = (radius: number, height: number, sides: number, colour: string, at?: Vec3, turn?: Vec3): Shape =>
  painted(new CylinderGeometry(0, radius, height, sides, 1, true).translate(0, height / 2, 0), colour, at, turn)

/** An uneven ball, centred on `at`. */
export function lump(radii: Vec3, colour: string, at: Vec3 = [0, 0, 0], detail = 0, uneven = 0.3): Shape {
  const geometry = new IcosahedronGeometry(1, detail)
  const [{ position }, point] = [geometry.attributes, new Vector3()]
  const seed = Math.round(at[0] * 71 + at[1] * 13 + at[2] * 37 + radii[0] * 50)
  for (let i = 0; i < position.count; i++) {
    point.fromBufferAttribute(position, i)
    const bulge = hash(seed, Math.round(point.x * 97 + point.y * 1013 + point.z * 10007))
    position.setXYZ(i, ...point.multiplyScalar(1 + uneven * (bulge - 0.5)).toArray())
  }
  return painted(geometry.rotateY(uneven && seed).scale(...radii), colour, at)
}

/** A bar between two points. */
export function beam(from: Vec3, to: Vec3, thickness: number, colour: string, sides = 4): Shape {
  const way = new Vector3(...to).sub(new Vector3(...from))
  const bar = new CylinderGeometry(thickness * 0.7, thickness * 0.7, way.length(), sides).rotateY(TAU / 8)
  bar.translate(0, way.length() / 2, 0)
  return painted(
    bar.applyQuaternion(new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), way.normalize())),
    colour,
    from,
  )
}

/** A skin over rows of points. It faces the side from which rows run upward and their points to the right. */
export function loft(rows: Vec3[][], colour: string, twoSided = false): Shape {
  const corners = rows
    .slice(1)
    .flatMap((upper, r) =>
      upper.slice(1).flatMap((_, i) => [rows[r][i], rows[r][i + 1], upper[i + 1], rows[r][i], upper[i + 1], upper[i]]),
    )
  const all = twoSided ? [...corners, ...corners.toReversed()] : corners
  return painted(new BufferGeometry().setFromPoints(all.map((corner) => new Vector3(...corner))), colour)
}

/** A prism with its ridge along Z. */
export const gable = ([width, height, depth]: Vec3, colour: string, at?: Vec3): Shape =>
  painted(
    new CylinderGeometry(1, 1, depth, 3)
      .rotateX(-TAU / 4)
      .translate(0, 0.5, 0)
      .scale(width / Math.sqrt(3), height / 1.5, 1),
    colour,
    at,
  )

/** Geometries merge only if they have the same attributes. A `finish` of zero is plain paint. */
function withFinish(shape: Shape): Shape {
  if (shape.attributes.finish) return shape
  const zeros = new Float32Array(shape.attributes.position.count * 3)
  return shape.clone().setAttribute('finish', new BufferAttribute(zeros, 3))
}

/** One geometry, without the triangles that have no area. */
export function join(...shapes: Shapes[]): Shape {
  const flatten = (each: Shapes): Shape[] => (Array.isArray(each) ? each.flatMap(flatten) : [each])
  const parts = flatten(shapes)
  const whole = mergeGeometries(parts.some((part) => part.attributes.finish) ? parts.map(withFinish) : parts)
  const { normal } = whole.attributes
  const kept = times(normal.count, (i) => i).filter(
    (i) => Math.hypot(normal.getX(i), normal.getY(i), normal.getZ(i)) > 0.5,
  )
  return whole.setIndex(kept).toNonIndexed()
}

export function move(shapes: Shapes, at: Vec3, turn: Vec3 | number = 0, scale = 1): Shape {
  const euler = typeof turn === 'number' ? new Euler(0, turn, 0) : new Euler(...turn, 'YXZ')
  const [place, size] = [new Vector3(...at), new Vector3().setScalar(scale)]
  return join(shapes).applyMatrix4(new Matrix4().compose(place, new Quaternion().setFromEuler(euler), size))
}
