// Gives shapes their surfaces. Until it is written, a shape carries both UVs and surface in one attribute, `finish`.
import { BufferAttribute, Triangle, Vector3 } from 'three'
import { join, type Shape, type Shapes, times } from '../shapes.ts'
import { SURFACES, type Surface, type SurfaceName } from './surfaces.ts'

/** In the attribute, a surface is its place here. */
const NAMES = [null, ...(Object.keys(SURFACES) as SurfaceName[])]
const UP = new Vector3(0, 1, 0)
/** Along no face of any shape, so that it can say which of two opposite directions is meant. */
const SKEW = new Vector3(0.71, 0.59, 0.37)

/** The long side of the rectangle that a triangle is half of. Both halves give the same. */
export function lengthwise({ a, b, c }: Triangle): Vector3 {
  const edges = [b.clone().sub(a), c.clone().sub(b), a.clone().sub(c)]
  const rank = (edge: Vector3): number => edge.length() + 1e-3 * Math.abs(edge.dot(SKEW))
  const side = edges.sort((one, other) => rank(one) - rank(other))[1].normalize()
  return side.dot(SKEW) < 0 ? side.negate() : side
}

function level(normal: Vector3): Vector3 {
  return Math.abs(normal.y) > 0.999 ? new Vector3(1, 0, 0) : UP.clone().cross(normal).normalize()
}

/** Lays a surface flat on each face that has none yet. */
export function finish(name: SurfaceName, ...shapes: Shapes[]): Shape {
  const { metres, hasGrain }: Surface = SURFACES[name]
  const shape = join(shapes)
  const { position } = shape.attributes
  const finishes = shape.attributes.finish ?? new BufferAttribute(new Float32Array(position.count * 3), 3)
  const face = new Triangle()
  for (let first = 0; first < position.count; first += 3) {
    if (finishes.getZ(first) !== 0) continue
    const normal = face.setFromAttributeAndIndices(position, first, first + 1, first + 2).getNormal(new Vector3())
    const right = hasGrain ? lengthwise(face) : level(normal)
    const down = right.clone().cross(normal)
    for (const [i, corner] of [face.a, face.b, face.c].entries())
      finishes.setXYZ(first + i, corner.dot(right) / metres, corner.dot(down) / metres, NAMES.indexOf(name))
  }
  return shape.setAttribute('finish', finishes)
}

/** A shape's faces by their surface, with UVs. Those under null are plain paint. */
export function splitBySurface(shape: Shape): [SurfaceName | null, Shape][] {
  if (!shape.attributes.finish) return [[null, shape]]
  const vertices = times(shape.attributes.position.count, (i) => i)
  return NAMES.flatMap((name, number): [SurfaceName | null, Shape][] => {
    const own = vertices.filter((i) => shape.attributes.finish.getZ(i) === number)
    if (own.length === 0) return []
    const part = shape.clone().setIndex(own).toNonIndexed()
    const uvs = Float32Array.from(part.attributes.finish.array).filter((_, i) => i % 3 < 2)
    if (name) part.setAttribute('uv', new BufferAttribute(uvs, 2))
    return [[name, part.deleteAttribute('finish')]]
  })
}
