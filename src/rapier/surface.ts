// Rapier's triangles are either two-sided, and then bodies hop on their inner edges, or smooth, and then one-sided.
// So a surface is both: all of it two-sided and a little sunk, under a smooth skin of its ground, wound upwards.
import type { Collider, ColliderDesc, RigidBody } from '@dimforge/rapier3d-compat'
import { Box3, Triangle, Vector3 } from 'three'
import { WALKABLE_NORMAL_Y } from '../format/body.ts'
import type { Vec3 } from '../format/space.ts'
import type { ColliderShape } from '../world/load/collider-shapes.ts'
import { type Engine, removeCollider } from './engine.ts'

/** One shape of a zone, as Rapier has it. */
export interface Surface {
  /** The first is the whole shape. */
  readonly colliders: readonly Collider[]
  /** Gives it fewer or other triangles, at the same origin. Queries go on seeing it. */
  reshape(shape: ColliderShape): void
  /** Its shape, as Rapier has it now, if that reaches into `bounds`. */
  shapeNear(bounds: Box3): ColliderShape | null
}

/** Metres by which the two-sided triangles lie below the skin. */
const SINK = 0.01
/**
 * Bodies rest this many metres above the skin. Sunk into it, as Rapier lets them be by a millimetre, its continuous
 * collision detection would stop those that slide at each inner edge.
 */
const CONTACT_SKIN = 0.003
/** Smaller triangles are the detail of props, on which nothing slides far. */
const LEAST_SKIN_EDGE = 0.2

const face = new Triangle()
const normal = new Vector3()

function skinOf({ vertices, indices }: ColliderShape): Uint32Array {
  const corners: number[] = []
  for (let i = 0; i < indices.length; i += 3) {
    const { a, b, c } = face
    a.fromArray(vertices, indices[i] * 3)
    b.fromArray(vertices, indices[i + 1] * 3)
    c.fromArray(vertices, indices[i + 2] * 3)
    const longest = Math.max(a.distanceToSquared(b), b.distanceToSquared(c), c.distanceToSquared(a))
    if (longest < LEAST_SKIN_EDGE ** 2 || Math.abs(face.getNormal(normal).y) < WALKABLE_NORMAL_Y) continue
    if (normal.y > 0) corners.push(indices[i], indices[i + 1], indices[i + 2])
    else corners.push(indices[i], indices[i + 2], indices[i + 1])
  }
  return Uint32Array.from(corners)
}

function describeWhole({ rapier }: Engine, { isHull, vertices, indices }: ColliderShape): ColliderDesc | null {
  if (indices.length === 0) return null
  return isHull ? rapier.ColliderDesc.convexHull(vertices) : rapier.ColliderDesc.trimesh(vertices, indices)
}

function describeSkin({ rapier }: Engine, shape: ColliderShape): ColliderDesc | null {
  const corners = shape.isHull ? [] : skinOf(shape)
  if (corners.length === 0) return null
  const { FIX_INTERNAL_EDGES } = rapier.TriMeshFlags
  return rapier.ColliderDesc.trimesh(shape.vertices, corners as Uint32Array, FIX_INTERNAL_EDGES).setContactSkin(
    CONTACT_SKIN,
  )
}

/** Builds a shape's colliders, disabled, one in each step. `bodyOrigin` is where `body` is while it is at rest. */
export function* buildSurface(
  engine: Engine,
  shape: ColliderShape,
  body: RigidBody,
  bodyOrigin: Vec3,
  onBuilt: (surface: Surface) => void,
): Generator<undefined> {
  const [x, y, z] = shape.origin.map((value, axis) => value - bodyOrigin[axis])
  const built = new Map<typeof describeWhole, Collider>()

  function reshape(next: ColliderShape): void {
    engine.version++
    for (const [describe, collider] of built) {
      const description = describe(engine, next)
      if (description) {
        collider.setShape(description.shape)
        collider.clearShapeCache()
      } else {
        built.delete(describe)
        removeCollider(engine, collider)
      }
    }
  }

  const { origin, isHull } = shape
  const ownBounds = new Box3().setFromArray(shape.vertices).translate(new Vector3(...origin))

  function shapeNear(bounds: Box3): ColliderShape | null {
    const whole = built.get(describeWhole)
    if (!whole || !bounds.intersectsBox(ownBounds)) return null
    return {
      origin,
      isHull,
      vertices: whole.vertices(),
      indices: whole.indices() ?? new Uint32Array(),
      objectRuns: null,
    }
  }

  // At once, so that its owner removes what there is of it if the load ends early.
  onBuilt({
    get colliders() {
      return [...built.values()]
    },
    reshape,
    shapeNear,
  })
  for (const describe of [describeWhole, describeSkin]) {
    const description = engine.isAlive() && describe(engine, shape)
    if (!description) continue
    const sink = describe === describeWhole && !shape.isHull ? SINK : 0
    // With a density, Rapier would work out the body's mass again after every change, which takes milliseconds.
    description
      .setTranslation(x, y - sink, z)
      .setDensity(0)
      .setEnabled(false)
    const collider = engine.world.createCollider(description, body)
    // Rapier has its own copy of the arrays.
    collider.clearShapeCache()
    built.set(describe, collider)
    yield
  }
}
