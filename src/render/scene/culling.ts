// three culls by a sphere. That of a mesh which is merged over a flat zone reaches far into the sky and the next zones.
import {
  Box3,
  type Frustum,
  type FrustumArray,
  InstancedMesh,
  type Mesh,
  type SkinnedMesh,
  Sphere,
  Vector3,
} from 'three'
import { FadingGroup } from './fading-group.ts'

/** Metres by which an app's shader may move a vertex out of its box, as wind and waves do. */
const MARGIN = 1
/** A mesh whose sphere is fewer pixels across would at most flicker. */
const LEAST_PIXELS = 2
/** A box is halved at most this often. */
const HALVINGS = 5

/** Where the instances of a mesh stand. */
interface Origins {
  box: Box3
  mostScale: number
}

const knownOrigins = new WeakMap<InstancedMesh['instanceMatrix'], Origins>()
const box = new Box3()
const halves = Array.from({ length: HALVINGS }, () => new Box3())
const sphere = new Sphere()
const vector = new Vector3()

function originsOf({ instanceMatrix }: InstancedMesh): Origins {
  const { array } = instanceMatrix
  const known = knownOrigins.get(instanceMatrix)
  if (known) return known
  const origins = { box: new Box3(), mostScale: 0 }
  for (let at = 0; at < array.length; at += 4) {
    vector.set(array[at], array[at + 1], array[at + 2])
    if (at % 16 === 12) origins.box.expandByPoint(vector)
    else origins.mostScale = Math.max(origins.mostScale, vector.length())
  }
  knownOrigins.set(instanceMatrix, origins)
  return origins
}

/** In the mesh's own coordinates. Null if it has none, or if its instances have been moved. */
function boxOf(mesh: Mesh): Box3 | null {
  const { boundingBox, boundingSphere } = mesh.geometry
  if (!(mesh instanceof InstancedMesh)) return boundingBox && box.copy(boundingBox)
  if (!boundingSphere || mesh.instanceMatrix.version > 0) return null
  const origins = originsOf(mesh)
  return box
    .copy(origins.box)
    .expandByScalar((boundingSphere.center.length() + boundingSphere.radius) * origins.mostScale)
}

/** A large box may reach across each plane and yet miss the frustum, above all the slanted one of a shadow. Its halves then do not. */
function intersects(frustum: Frustum, bounds: Box3, halvings: number): boolean {
  if (!frustum.intersectsBox(bounds)) return false
  if (halvings === 0 || frustum.containsPoint(bounds.getCenter(vector))) return true
  const { x, y, z } = bounds.getSize(vector)
  const axis = x >= Math.max(y, z) ? 'x' : y > z ? 'y' : 'z'
  const middle = (bounds.min[axis] + bounds.max[axis]) / 2
  const half = halves[halvings - 1]
  half.copy(bounds).max[axis] = middle
  if (intersects(frustum, half, halvings - 1)) return true
  half.copy(bounds).min[axis] = middle
  return intersects(frustum, half, halvings - 1)
}

/** `rows` is the height of the picture in pixels. */
function isTooSmall(mesh: Mesh, { planes }: Frustum, rows: number): boolean {
  const [bottom, top] = [planes[2], planes[3]]
  const cosine = Math.sqrt((1 - bottom.normal.dot(top.normal)) / 2)
  // An orthographic frustum may be that of a shadow map, which has another size.
  if (cosine > 0.9999) return false
  const own = (mesh as SkinnedMesh).boundingSphere ?? (mesh.geometry.boundingSphere as Sphere)
  const { center, radius } = sphere.copy(own).applyMatrix4(mesh.matrixWorld)
  const pictureHeight = (bottom.distanceToPoint(center) + top.distanceToPoint(center)) / cosine
  return 2 * radius * rows < LEAST_PIXELS * pictureHeight
}

function isSeenIn(mesh: Mesh, frustum: Frustum, rows: number): boolean {
  if (isTooSmall(mesh, frustum, rows)) return false
  // The objects that an app can drive lie deeper, and their spheres are close enough.
  const bounds = mesh.parent instanceof FadingGroup && !mesh.morphTargetInfluences ? boxOf(mesh) : null
  return !bounds || intersects(frustum, bounds.applyMatrix4(mesh.matrixWorld).expandByScalar(MARGIN), HALVINGS)
}

/** The test that three asks of a mesh in each pass, in place of its own. `rows` gives the picture's height in pixels. */
export const createFrustumTest = (rows: () => number): Mesh['intersectsFrustum'] =>
  function (this: Mesh, frustum: Frustum | FrustumArray): boolean {
    if (!frustum.intersectsObject(this)) return false
    // Lines and points are as wide as their material says.
    if (!this.isMesh) return true
    if ('planes' in frustum) return isSeenIn(this, frustum, rows())
    // A headset's eyes have a frustum each. Not every version of three gives them out.
    if (!frustum.getFrustum) return true
    for (let i = 0, eye = frustum.getFrustum(0); eye; eye = frustum.getFrustum(++i))
      if (isSeenIn(this, eye, rows())) return true
    return false
  }
