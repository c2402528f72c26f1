import {
  Box3,
  type BufferAttribute,
  type BufferGeometry,
  type InstancedMesh,
  type Intersection,
  Matrix4,
  Mesh,
  type Object3D,
  Ray,
  type Raycaster,
  Sphere,
  Vector3,
} from 'three'
import { isVisible } from './objects.ts'

/** A ray is tested against a box around each run of this many corners, and then only against the runs that it meets. */
const RUN_CORNERS = 64 * 3

const knownBoxes = new WeakMap<BufferGeometry, { version: string; boxes: Box3[] }>()
const point = new Vector3()
const sphere = new Sphere()
const localRay = new Ray()
const matrix = new Matrix4()
const instance = new Mesh()

/** While `isHit` says no, rays pass through `group` and all below it: three does not descend where `raycast` returns false. */
export function limitRaycasts(group: Object3D, isHit: () => boolean): void {
  group.raycast = isHit
}

/** Made when a ray first comes near, and again if an app has changed the geometry. */
function boxesOf(geometry: BufferGeometry, index: BufferAttribute): Box3[] {
  const position = geometry.attributes.position as BufferAttribute
  const version = [position.id, position.version, index.id, index.version].join()
  const known = knownBoxes.get(geometry)
  if (known?.version === version) return known.boxes
  const boxes: Box3[] = []
  for (let i = 0; i < index.count; i++) {
    if (i % RUN_CORNERS === 0) boxes.push(new Box3())
    boxes[boxes.length - 1].expandByPoint(point.fromBufferAttribute(position, index.array[i]))
  }
  knownBoxes.set(geometry, { version, boxes })
  return boxes
}

function sphereOf(geometry: BufferGeometry): Sphere {
  if (!geometry.boundingSphere) geometry.computeBoundingSphere()
  return geometry.boundingSphere as Sphere
}

/** three's own test heeds `drawRange`, so it does the rest. It is looked up at each call, since three-mesh-bvh replaces it. */
function raycastByRuns(mesh: Mesh, raycaster: Raycaster, hits: Intersection[]): void {
  const { geometry, matrixWorld } = mesh
  const { index, drawRange, morphAttributes } = geometry
  const isPlain = drawRange.start === 0 && drawRange.count === Infinity && !morphAttributes.position
  if (!index || index.count <= RUN_CORNERS || !isPlain || Reflect.get(geometry, 'boundsTree')) {
    Mesh.prototype.raycast.call(mesh, raycaster, hits)
    return
  }
  localRay.copy(raycaster.ray).applyMatrix4(matrix.copy(matrixWorld).invert())
  if (!localRay.intersectsSphere(sphereOf(geometry))) return
  if (geometry.boundingBox && !localRay.intersectsBox(geometry.boundingBox)) return
  for (const [run, box] of boxesOf(geometry, index).entries()) {
    if (!localRay.intersectsBox(box)) continue
    geometry.setDrawRange(run * RUN_CORNERS, RUN_CORNERS)
    Mesh.prototype.raycast.call(mesh, raycaster, hits)
  }
  geometry.setDrawRange(0, Infinity)
}

function raycastInstances(mesh: InstancedMesh, raycaster: Raycaster, hits: Intersection[]): void {
  if (!mesh.boundingSphere) mesh.computeBoundingSphere()
  const ray = raycaster.ray.clone().applyMatrix4(matrix.copy(mesh.matrixWorld).invert())
  if (!ray.intersectsSphere(mesh.boundingSphere as Sphere)) return
  const bounds = sphereOf(mesh.geometry)
  const { geometry, material } = instance
  instance.geometry = mesh.geometry
  instance.material = mesh.material
  for (let id = 0; id < mesh.count; id++) {
    mesh.getMatrixAt(id, matrix)
    sphere.copy(bounds).applyMatrix4(matrix)
    if (sphere.radius === 0 || !ray.intersectsSphere(sphere)) continue
    instance.matrixWorld.multiplyMatrices(mesh.matrixWorld, matrix)
    const found: Intersection[] = []
    raycastByRuns(instance, raycaster, found)
    for (const hit of found) hits.push({ ...hit, object: mesh, instanceId: id })
  }
  instance.geometry = geometry
  instance.material = material
}

/** A `raycast` that is quick on a heavy mesh, and that heeds `visible`, which three's own ignores. */
export function raycastIfVisible(this: Object3D, raycaster: Raycaster, hits: Intersection[]): void {
  if (!isVisible(this)) return
  if ('isInstancedMesh' in this) raycastInstances(this as InstancedMesh, raycaster, hits)
  else if (this.type === 'Mesh') raycastByRuns(this as Mesh, raycaster, hits)
  else Object.getPrototypeOf(this).raycast.call(this, raycaster, hits)
}

/** Also leaves out the back faces that a blockout's shader discards. A blockout is never rotated. */
export function raycastBlockout(this: Mesh, raycaster: Raycaster, hits: Intersection[]): void {
  const all: Intersection[] = []
  raycastIfVisible.call(this, raycaster, all)
  for (const hit of all) {
    const isBack = hit.face && hit.face.normal.dot(raycaster.ray.direction) > 0
    const hasTwoSides = this.geometry.attributes._surface.getW(hit.face?.a ?? 0) >= 0.5
    if (!isBack || hasTwoSides) hits.push(hit)
  }
}
