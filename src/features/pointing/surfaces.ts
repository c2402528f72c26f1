import {
  Frustum,
  type InstancedMesh,
  type Intersection,
  type Material,
  Matrix3,
  Matrix4,
  type Mesh,
  Raycaster,
  Vector2,
  Vector3,
} from 'three'
import type { PluginContext } from '../../world/api/index.ts'

/** A place on a drawn face. Its normal is on the side from which the ray came. */
export interface SurfacePoint {
  point: Vector3
  normal: Vector3
}

export const UP: Readonly<Vector3> = new Vector3(0, 1, 0)
export const DOWN: Readonly<Vector3> = new Vector3(0, -1, 0)

/** The cosine of the steepest slope that is a floor. */
const FLOOR_SLOPE = 0.6
/** Metres from a wall to where one stands at its foot. */
const FROM_WALL = 0.45

export const isFloor = ({ normal }: SurfacePoint): boolean => normal.y > FLOOR_SLOPE

function surfacePointOf({ point, face, object, instanceId }: Intersection, direction: Vector3): SurfacePoint | null {
  if (!face) return null
  const toWorld = new Matrix4()
  if (instanceId !== undefined) (object as InstancedMesh).getMatrixAt(instanceId, toWorld)
  const normal = face.normal
    .clone()
    .applyNormalMatrix(new Matrix3().getNormalMatrix(toWorld.premultiply(object.matrixWorld)))
  const surface = { point, normal: normal.dot(direction) > 0 ? normal.negate() : normal }
  const { transparent, opacity } = (object as Mesh).material as Material
  // Such as a shaft of light.
  const isFaint = transparent && opacity < 0.2
  return isFaint && !isFloor(surface) ? null : surface
}

/** Casts rays at what is drawn of the world, so also at zones that have no colliders yet. */
export class Surfaces {
  readonly #context: Pick<PluginContext, 'world' | 'host'>
  readonly #raycaster = new Raycaster()

  constructor(context: Pick<PluginContext, 'world' | 'host'>) {
    this.#context = context
  }

  /** The nearest first. */
  along(from: Vector3, direction: Vector3, far = Infinity): SurfacePoint[] {
    const raycaster = this.#raycaster
    raycaster.set(from, direction)
    raycaster.far = far
    raycaster.camera = this.#context.host.camera()
    return this.#context.world.raycast(raycaster).flatMap((hit) => surfacePointOf(hit, direction) ?? [])
  }

  /** A face is met only from its front, so this looks both ways. */
  isClearBetween(a: Vector3, b: Vector3): boolean {
    const direction = b.clone().sub(a).normalize()
    const far = a.distanceTo(b)
    return this.along(a, direction, far).length === 0 && this.along(b, direction.negate(), far).length === 0
  }

  /** The floor that a pointer is over, or that at the foot of what it is over. A locked one is in the middle. */
  groundUnder({ clientX, clientY }: Pick<MouseEvent, 'clientX' | 'clientY'>): SurfacePoint | null {
    const { host } = this.#context
    const { left, top, width, height } = host.renderer.domElement.getBoundingClientRect()
    const pointer = new Vector2(((clientX - left) / width) * 2 - 1, 1 - ((clientY - top) / height) * 2)
    const camera = host.camera()
    camera.updateWorldMatrix(true, false)
    this.#raycaster.setFromCamera(document.pointerLockElement ? new Vector2() : pointer, camera)
    const toPicture = new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse)
    const frustum = new Frustum().setFromProjectionMatrix(toPicture, camera.coordinateSystem, camera.reversedDepth)
    // What the near plane cuts away is not seen, so it cannot be meant.
    const nearPlane = frustum.planes[5]
    const { origin, direction } = this.#raycaster.ray.clone()
    const hit = this.along(origin, direction).find(({ point }) => nearPlane.distanceToPoint(point) >= 0)
    if (!hit) return null
    return isFloor(hit) ? hit : this.#footOf(hit)
  }

  #footOf({ point, normal }: SurfacePoint): SurfacePoint | null {
    const [opposite] = this.along(point.clone().addScaledVector(normal, 0.01), normal, 2 * FROM_WALL)
    // A gap may be narrow, and its other side is a wall too.
    const metres = opposite ? opposite.point.distanceTo(point) / 2 : FROM_WALL
    const inFront = point.clone().addScaledVector(normal, metres)
    return this.along(inFront, DOWN).find(isFloor) ?? null
  }
}
