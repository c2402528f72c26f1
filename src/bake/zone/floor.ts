import { Plane, Ray, Triangle, Vector3 } from 'three'
import type { MeshInstance } from './mesh-instance.ts'

/** The least Y of the normal of a floor: a slope of 18°. */
const LEVEL = 0.95
/** Metres by which planks and logs may be uneven. */
const UNEVENNESS = 0.05
/** The share of a circle that must have floor below it. The rest may be gaps. */
const LEAST_COVER = 0.75
const POINTS_ON_CIRCLE = 16
/** Circles are tried on this many of the largest faces. */
const MOST_TRIES = 24

const normalOf = (face: Triangle): Vector3 => face.getNormal(new Vector3())

/** The faces that look upwards. */
function topFacesOf({ geometry: { attributes, indices }, matrix, material }: MeshInstance): Triangle[] {
  const cornerAt = (i: number): Vector3 =>
    new Vector3().fromArray(attributes.POSITION.values, indices[i] * 3).applyMatrix4(matrix)
  const winding = Math.sign(matrix.determinant())
  const faces: Triangle[] = []
  for (let i = 0; i < indices.length; i += 3) {
    const face = new Triangle(cornerAt(i), cornerAt(i + 1), cornerAt(i + 2))
    const up = normalOf(face).y * winding
    if ((material?.getDoubleSided() ? Math.abs(up) : up) >= LEVEL) faces.push(face)
  }
  return faces
}

function coversCircle(faces: readonly Triangle[], plane: Plane, centre: Vector3, radius: number): boolean {
  const ray = new Ray(new Vector3(), new Vector3(0, -1, 0))
  const hit = new Vector3()
  const isHit = ({ a, b, c }: Triangle): boolean =>
    ray.intersectTriangle(a, b, c, false, hit) !== null && Math.abs(plane.distanceToPoint(hit)) <= UNEVENNESS
  let gaps = 0
  for (let i = 0; i < POINTS_ON_CIRCLE; i++) {
    ray.origin.setFromCylindricalCoords(radius, (2 * Math.PI * i) / POINTS_ON_CIRCLE, radius).add(centre)
    if (!faces.some(isHit)) gaps++
    if (gaps > POINTS_ON_CIRCLE * (1 - LEAST_COVER)) return false
  }
  return true
}

/** The centre of a quad lies on an edge of its two faces, and that of a disc on a corner. */
function placesOn({ a, b, c }: Triangle): Vector3[] {
  const middles = [a.clone().lerp(b, 0.5), b.clone().lerp(c, 0.5), c.clone().lerp(a, 0.5)]
  return [...middles, a, b, c]
}

/** Whether the meshes have a flat and level place that is `width` metres across. */
export function hasFloor(instances: readonly MeshInstance[], width: number): boolean {
  const faces = instances.flatMap(topFacesOf).sort((a, b) => b.getArea() - a.getArea())
  // Faces of one size, as in a grid, are in no useful order, so some are also taken from all over.
  const stride = Math.ceil(faces.length / MOST_TRIES)
  const tried = faces.filter((_, i) => i < MOST_TRIES || i % stride === 0)
  return tried.some((face) => {
    const plane = face.getPlane(new Plane())
    return placesOn(face).some((centre) => coversCircle(faces, plane, centre, width / 2))
  })
}
