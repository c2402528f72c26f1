import { Box3, type InstancedMesh, type Material, Matrix4, type Mesh, type Object3D, Sphere, Vector3 } from 'three'
import { BallCast } from './ball-cast.ts'
import { TriangleRuns } from './triangle-runs.ts'

/** A triangle that is narrower than this many metres hides little, as one of a rope, a rail or a blade of grass. */
const LEAST_WIDTH = 0.2
/** So many triangles are measured in one frame at most. A heavy mesh stops the camera a few frames late. */
const TRIANGLES_A_FRAME = 2000
/** While the camera rests, what is drawn around it is looked at again this often. */
const QUIET_SECONDS = 0.25

const sphere = new Sphere()
const localBounds = new Box3()
const [instanceMatrix, inverse] = [new Matrix4(), new Matrix4()]
const centre = new Vector3()

/** One can see through leaves and glass. */
function isOpaque(material: Material | Material[]): boolean {
  if (Array.isArray(material)) return material.some(isOpaque)
  return material.visible && !material.transparent && material.alphaTest === 0
}

function sphereOf({ geometry }: Mesh): Sphere {
  if (!geometry.boundingSphere) geometry.computeBoundingSphere()
  return geometry.boundingSphere as Sphere
}

/** Keeps a camera out of what is only drawn, such as a roof with no collider. */
export class DrawnSurfaces {
  readonly #roots = new Set<Object3D>()
  readonly #cast = new BallCast()
  readonly #runs = new WeakMap<Mesh['geometry'], TriangleRuns>()
  #trianglesLeft = 0
  #secondsToNextLook = 0

  add(root: Object3D): void {
    this.#roots.add(root)
    this.#secondsToNextLook = 0
  }

  remove(root: Object3D): void {
    this.#roots.delete(root)
    this.#secondsToNextLook = 0
  }

  /** How far a ball can go from `from` along the unit vector `direction`, up to `far`. Call it once a frame. */
  clearance(from: Vector3, direction: Vector3, far: number, radius: number, seconds: number): number {
    const cast = this.#cast
    this.#secondsToNextLook -= seconds
    if (this.#secondsToNextLook > 0 && cast.isSame(from, direction, far, radius)) return cast.distance
    cast.begin(from, direction, far, radius)
    this.#trianglesLeft = TRIANGLES_A_FRAME
    for (const root of this.#roots) root.traverseVisible(this.#visit)
    this.#secondsToNextLook = this.#trianglesLeft > 0 ? QUIET_SECONDS : 0
    return cast.distance
  }

  readonly #visit = (object: Object3D): void => {
    const mesh = object as Mesh
    // A skin is not drawn where its vertices are.
    if (!mesh.isMesh || 'isSkinnedMesh' in mesh || !isOpaque(mesh.material)) return
    if ('isInstancedMesh' in mesh) {
      this.#castAtInstances(mesh as InstancedMesh)
    } else if (this.#cast.isNear(sphere.copy(sphereOf(mesh)).applyMatrix4(mesh.matrixWorld))) {
      // It may be of a vehicle, which has moved since the last drawing.
      mesh.updateWorldMatrix(true, false)
      this.#castAt(mesh, mesh.matrixWorld)
    }
  }

  #castAtInstances(mesh: InstancedMesh): void {
    if (!mesh.boundingSphere) mesh.computeBoundingSphere()
    if (!this.#cast.isNear(sphere.copy(mesh.boundingSphere as Sphere).applyMatrix4(mesh.matrixWorld))) return
    const bounds = sphereOf(mesh)
    localBounds.copy(this.#cast.bounds).applyMatrix4(inverse.copy(mesh.matrixWorld).invert())
    for (let id = 0; id < mesh.count; id++) {
      mesh.getMatrixAt(id, instanceMatrix)
      const distance = localBounds.distanceToPoint(centre.copy(bounds.center).applyMatrix4(instanceMatrix))
      if (distance >= bounds.radius * instanceMatrix.getMaxScaleOnAxis()) continue
      this.#castAt(mesh, instanceMatrix.premultiply(mesh.matrixWorld))
    }
  }

  #castAt({ geometry }: Mesh, toWorld: Matrix4): void {
    let runs = this.#runs.get(geometry)
    if (!runs?.isCurrent()) {
      runs = new TriangleRuns(geometry)
      this.#runs.set(geometry, runs)
    }
    this.#trianglesLeft -= runs.measure(this.#trianglesLeft)
    runs.forEachNear(this.#cast.bounds, LEAST_WIDTH, toWorld, this.#cast.stopAt)
  }
}
