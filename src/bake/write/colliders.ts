import type { Mesh, Node, Scene } from '@gltf-transform/core'
import { MeshoptSimplifier } from 'meshoptimizer'
import type { AssetRef } from '../../format/manifest.ts'
import { centreOf, extentOf } from '../../format/space.ts'
import { OBJECT_ID_ATTRIBUTE } from '../../format/vertex.ts'
import type { FileStore } from '../file-store.ts'
import { groupBy } from '../group-by.ts'
import {
  type Geometry,
  joined,
  positionsOnly,
  triangleCount,
  vertexCount,
  weldedPositions,
  withAttribute,
  withIndices,
} from '../mesh/geometry.ts'
import { partition, splitIntoBatches } from '../mesh/partition.ts'
import { isUnsheared } from '../mesh/transform.ts'
import { copyCountOf, splitInstanceGroup } from '../zone/instance-groups.ts'
import type { LocalZone } from '../zone/local-zone.ts'
import { boundsOf, hasTriangles, type MeshInstance, placedPositions } from '../zone/mesh-instance.ts'
import { hullOf } from '../zone/triggers.ts'
import { createModelWriter, type ModelWriter } from './model-writer.ts'
import type { ColliderPart, Reused } from './reused.ts'

/** The object id of a kept object, which its colliders follow. */
type ObjectIdOfNode = (node: Node) => number | undefined

/** Rapier builds a triangle mesh of this size in about half a millisecond, so one collider fits in any frame. */
const COLLIDER_TRIANGLES = 2048

/** A shared geometry's collider parts get files of their own, if there are at most this many. More would be too many requests. */
const MOST_SHARED_PARTS = 16

/** A heavy collider is simplified by about this many metres, which no foot can tell. */
const COLLIDER_ERROR = 0.015
const COLLIDER_STEP = 2 ** -9
/** One that is placed many times, at any scale, by this share of its size. */
const REPEATED_ERROR = 1 / 4000

/** Open edges stay as they are, so that it still meets its neighbours. */
function simplified(geometry: Geometry, error: number): Geometry {
  const welded = weldedPositions(geometry)
  if (triangleCount(welded) <= COLLIDER_TRIANGLES) return welded
  const { values } = welded.attributes.POSITION
  const [indices] = MeshoptSimplifier.simplify(welded.indices, values, 3, 0, error, ['ErrorAbsolute', 'LockBorder'])
  return withIndices(welded, indices)
}

/** Each cell that places a geometry asks for its parts. */
const knownParts = new WeakMap<Geometry, Geometry[]>()

function splitForColliders(geometry: Geometry): Geometry[] {
  const parts =
    knownParts.get(geometry) ??
    splitIntoBatches(simplified(geometry, extentOf(boundsOf(geometry)) * REPEATED_ERROR), COLLIDER_TRIANGLES)
  knownParts.set(geometry, parts)
  return parts
}

/** The collider parts of a shared geometry. None if it is small enough to be one collider, or has too many to share. */
export function colliderPartsToShare(geometry: Geometry): Geometry[] {
  if (triangleCount(geometry) <= COLLIDER_TRIANGLES) return []
  const parts = splitForColliders(geometry)
  return parts.length <= MOST_SHARED_PARTS ? parts : []
}

/**
 * Writes a zone's colliders as a model of their own, so that a page with no physics fetches none. Each child of its
 * scene is one collider, made of all meshes below it. Null if nothing is solid.
 */
export async function writeColliders(
  store: FileStore,
  zone: LocalZone,
  mergedObjects: ReadonlySet<Node>,
  reused: Reused,
  objectIdOf: ObjectIdOfNode,
): Promise<AssetRef | null> {
  const writer = createModelWriter(store, zone)
  const scene = writer.document.createScene('colliders')
  const copies = zone.placeables.flatMap((placeable) => placeable.copies).filter((copy) => copy.length > 0)
  // A kept object has colliders of its own. Merged ones share theirs, as static ones do.
  const ownerOf = ([{ node }]: MeshInstance[]): number | string =>
    mergedObjects.has(node) ? 'merged' : (objectIdOf(node) ?? 'static')
  for (const together of groupBy(copies, ownerOf).values()) {
    const { hulls, merged, repeated } = sortSolids(together, reused)
    for (const { node, corners } of hulls) {
      writer.addPlaced(
        writer.group(scene, '', { hull: true }),
        withObjectId(pointCloud(corners), objectIdOf(node)),
        null,
      )
    }
    if (merged.length > 0) addMerged(writer, scene, merged, objectIdOf)
    addRepeated(writer, scene, repeated, reused, objectIdOf)
  }
  return scene.listChildren().length > 0 ? writer.finish() : null
}

const withObjectId = (geometry: Geometry, objectId: number | undefined): Geometry =>
  withAttribute(
    geometry,
    OBJECT_ID_ATTRIBUTE,
    objectId === undefined ? null : new Float32Array(vertexCount(geometry)).fill(objectId),
  )

/** Objects with object ids are simplified one by one, so that each can be taken out again. */
function addMerged(
  writer: ModelWriter,
  scene: Scene,
  instances: readonly MeshInstance[],
  objectIdOf: ObjectIdOfNode,
): void {
  const objects = [...groupBy(instances, ({ node }) => objectIdOf(node))].map(([objectId, members]) =>
    withObjectId(simplified(joined(members.map(placedPositions)), COLLIDER_ERROR), objectId),
  )
  const parts = splitIntoBatches(joined(objects), COLLIDER_TRIANGLES)
  const step = parts.length > 1 ? COLLIDER_STEP : undefined
  for (const part of parts) writer.addPlaced(writer.group(scene, ''), part, null, { step })
}

/** A close-up that names its colliders, and lists their file and their shared geometries among its shared files. */
export function withColliders(closeup: AssetRef, colliders: AssetRef): AssetRef {
  const sharedBytes = Object.values(colliders.shared).reduce((sum, sharedGeometry) => sum + sharedGeometry.bytes, 0)
  const ownFile = { bytes: colliders.bytes - sharedBytes, memory: colliders.memory }
  const shared = { ...closeup.shared }
  let { bytes } = closeup
  for (const [file, ref] of Object.entries({ [colliders.file]: ownFile, ...colliders.shared })) {
    const isDrawn = file in closeup.shared
    if (isDrawn) continue
    shared[file] = { ...ref, physicsOnly: true }
    bytes += ref.bytes
  }
  return { ...closeup, bytes, shared, colliders: colliders.file }
}

/** Sorts what is solid by how it is stored. */
function sortSolids(
  copies: readonly MeshInstance[][],
  reused: Reused,
): { hulls: { node: Node; corners: number[] }[]; merged: MeshInstance[]; repeated: MeshInstance[] } {
  const hulls: { node: Node; corners: number[] }[] = []
  const merged: MeshInstance[] = []
  const repeated: MeshInstance[] = []
  for (const copy of copies) {
    const solids = copy.filter((instance) => instance.solid && hasTriangles(instance))
    const wantsHull = solids[0]?.solid === 'hull'
    const hull = wantsHull ? hullOf(joined(solids.map(placedPositions)).attributes.POSITION.values) : null
    if (hull) {
      hulls.push({ node: solids[0].node, corners: hull })
      continue
    }
    // A flat hull has no volume, so it too is solid as triangles.
    for (const instance of solids) {
      if (instance.instanceGroup || (reused.geometries.has(instance.geometry) && isUnsheared(instance.matrix)))
        repeated.push(instance)
      else merged.push(instance)
    }
  }
  return { hulls, merged, repeated }
}

/** A geometry with the given vertices. Its triangles only keep them from being dropped as unused. */
function pointCloud(points: number[]): Geometry {
  const count = points.length / 3
  const indices = new Uint32Array(Math.ceil(count / 3) * 3).map((_, i) => i % count)
  return { attributes: { POSITION: { values: Float32Array.from(points), size: 3 } }, indices }
}

function colliderPartsOf(geometry: Geometry, reused: Reused): ColliderPart[] {
  const sharedGeometry = reused.geometries.get(geometry)
  if (sharedGeometry && triangleCount(geometry) <= COLLIDER_TRIANGLES) return [{ geometry, sharedGeometry }]
  const shared = reused.colliderParts.get(geometry) ?? []
  return shared.length > 0 ? shared : splitForColliders(geometry).map((part) => ({ geometry: part }))
}

/** Stores each repeated geometry once, or not at all if it is a shared geometry, and groups nearby instances into colliders. */
function addRepeated(
  writer: ModelWriter,
  scene: Scene,
  instances: readonly MeshInstance[],
  reused: Reused,
  objectIdOf: ObjectIdOfNode,
): void {
  const placements: { mesh: Mesh; instance: MeshInstance; triangles: number }[] = []
  for (const [geometry, uses] of groupBy(instances, (instance) => instance.geometry)) {
    for (const part of colliderPartsOf(geometry, reused)) {
      const mesh = writer.mesh(positionsOnly(part.geometry), null, part.sharedGeometry)
      const triangles = triangleCount(part.geometry)
      for (const instance of uses.flatMap((each) =>
        splitInstanceGroup(each, Math.floor(COLLIDER_TRIANGLES / triangles)),
      )) {
        placements.push({ mesh, instance, triangles: triangles * copyCountOf(instance) })
      }
    }
  }
  const centres = placements.flatMap(({ instance }) => centreOf(instance.bounds))
  const fits = (group: Uint32Array): boolean =>
    group.reduce((sum, i) => sum + placements[i].triangles, 0) <= COLLIDER_TRIANGLES
  for (const group of partition(centres, fits)) {
    const collider = writer.group(scene, '')
    const members = Array.from(group, (i) => placements[i])
    for (const [mesh, uses] of groupBy(members, (placement) => placement.mesh)) {
      const where = uses.map(({ instance }) => ({
        matrix: instance.matrix,
        instanceGroup: instance.instanceGroup,
        objectId: objectIdOf(instance.node),
      }))
      writer.addInstances(collider, mesh, where)
    }
  }
}
