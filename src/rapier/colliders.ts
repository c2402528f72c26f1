import type { BufferGeometry } from 'three'
import { arrayAt, type ModelPayload, type PackedCollider, unbatch } from '../decode/payload.ts'
import type { DisposeScope } from '../three/load/dispose-scope.ts'
import type { Task } from '../three/load/scheduler.ts'
import { type Collider, type Engine, removeCollider } from './engine.ts'

type Pieces = ReadonlyMap<string, BufferGeometry>

/** Multiplies a collider's shapes out into one mesh, relative to `origin` so that it keeps its precision far out. */
function assemble(
  { shapes }: PackedCollider,
  buffer: ArrayBuffer,
  pieces: Pieces,
): { origin: number[]; vertices: Float32Array; indices: Uint32Array } {
  const parts = shapes.map(({ geometry, matrices }) => {
    const piece = 'piece' in geometry ? pieces.get(geometry.piece) : undefined
    const [points, corners] =
      'piece' in geometry
        ? [piece?.attributes.position.array ?? [], piece?.index?.array ?? []]
        : [arrayAt(buffer, geometry.positions), arrayAt(buffer, geometry.indices)]
    return { points, corners, m: arrayAt(buffer, matrices) }
  })
  const total = (key: 'points' | 'corners'): number =>
    parts.reduce((sum, part) => sum + (part[key].length * part.m.length) / 16, 0)
  const [vertices, indices] = [new Float32Array(total('points')), new Uint32Array(total('corners'))]
  const origin = [...parts[0].m.subarray(12, 15)]
  let [vertex, index] = [0, 0]
  for (const { points, corners, m } of parts) {
    for (let at = 0; at < m.length; at += 16) {
      for (let i = 0; i < corners.length; i++) indices[index++] = corners[i] + vertex / 3
      for (let i = 0; i < points.length; i += 3) {
        for (let c = at; c < at + 3; c++) {
          vertices[vertex++] =
            m[c] * points[i] + m[c + 4] * points[i + 1] + m[c + 8] * points[i + 2] + m[c + 12] - origin[c - at]
        }
      }
    }
  }
  return { origin, vertices, indices }
}

/**
 * Builds a zone's colliders into `built`, disabled, one piece at a time. They have no parent body: with many on one
 * fixed body, Rapier's next step after any change takes milliseconds.
 */
export function* buildSolids(
  engine: Engine,
  { colliders }: ModelPayload,
  pieces: Pieces,
  scope: DisposeScope,
  built: Collider[],
): Task {
  const { ColliderDesc } = engine.rapier
  for (const packed of unbatch(colliders.list)) {
    const { origin, vertices, indices } = assemble(packed, colliders.buffer, pieces)
    const description = packed.hull ? ColliderDesc.convexHull(vertices) : ColliderDesc.trimesh(vertices, indices)
    if (!description || !engine.isAlive()) continue
    const collider = engine.world.createCollider(
      description.setTranslation(origin[0], origin[1], origin[2]).setEnabled(false),
    )
    // Rapier has its own copy of the arrays.
    collider.clearShapeCache()
    scope.own(() => removeCollider(engine, collider))
    built.push(collider)
    yield
  }
}

export function enableSolids(engine: Engine, colliders: readonly Collider[], enabled: boolean): void {
  if (engine.isAlive()) for (const collider of colliders) collider.setEnabled(enabled)
}
