import { type Camera, type Intersection, type Material, type Mesh, type Object3D, Raycaster, type Vector3 } from 'three'
import type { WorldApi } from '../../world/api/index.ts'

/** Metres. Surfaces this near to each other count as one. */
const FLUSH = 0.02
/** A point that lies up to this many metres deep in a wall is seen on it. */
const DEEPEST = 0.5
/** The wall's other side is looked for this many metres beyond the point. */
const BEYOND = 2

/** One can see through leaves and glass. */
function isOpaque({ object, face }: Intersection): boolean {
  const { isMesh, material } = object as Mesh
  const own: Material | undefined = Array.isArray(material) ? material[face?.materialIndex ?? 0] : material
  if (!isMesh || !own?.visible) return false
  return !own.transparent && own.alphaTest === 0 && !(Reflect.get(own, 'transmission') > 0)
}

/** Says whether what is drawn hides an object. */
export class LineOfSight {
  readonly #world: WorldApi
  readonly #raycaster = new Raycaster()

  constructor(world: WorldApi) {
    this.#world = world
  }

  /** Whether the way from the camera to `point` is clear as far as `object`, or as far as the wall that it lies in. */
  isClear(camera: Camera, eye: Vector3, point: Vector3, object: Object3D, roots: Object3D[]): boolean {
    const distance = eye.distanceTo(point)
    const direction = point.clone().sub(eye).normalize()
    this.#raycaster.camera = camera
    const hits = this.#cast(eye, direction, distance, roots)
    const end = hits.find((hit) => this.#isPartOf(object, hit))?.distance ?? distance
    const wall = hits.find((hit) => isOpaque(hit) && hit.distance < end)
    if (!wall) return true
    const normal = wall.face?.normal.clone().transformDirection(wall.object.matrixWorld) ?? direction
    const depth = (end - wall.distance) * Math.abs(normal.dot(direction))
    if (depth <= FLUSH || depth > DEEPEST) return depth <= FLUSH
    // Rays pass through a face from behind, so the wall's other side is found by looking back.
    const from = end + BEYOND
    const behind = eye.clone().addScaledVector(direction, from)
    const back = this.#cast(behind, direction.negate(), from - wall.distance - 1e-3, roots)
    const otherSide = back.findLast((hit) => isOpaque(hit) && !this.#isPartOf(object, hit))
    if (!otherSide || this.#objectOf(otherSide) !== this.#objectOf(wall)) return false
    return from - otherSide.distance > end + FLUSH
  }

  #cast(from: Vector3, direction: Vector3, far: number, roots: Object3D[]): Intersection[] {
    this.#raycaster.set(from, direction)
    this.#raycaster.far = far
    return this.#raycaster.intersectObjects(roots)
  }

  #objectOf(hit: Intersection): Object3D {
    return this.#world.objectAt(hit)?.object ?? hit.object
  }

  #isPartOf(object: Object3D, hit: Intersection): boolean {
    for (let part: Object3D | null = this.#objectOf(hit); part; part = part.parent) if (part === object) return true
    // The parts of an object that is wider than a zone have only its name and properties in common.
    const exported = this.#world.objectAt(hit)
    return (
      exported !== null && exported.name === object.userData.name && exported.properties.title === object.userData.title
    )
  }
}
