import type { AssetRef } from '../../format/manifest.ts'
import { type Box, centreOf, extentOf, minus, moved, originNear, ZERO } from '../../format/space.ts'
import { withLocks, withoutLocks } from '../detail/levels.ts'
import { reduce } from '../detail/reduce.ts'
import { openFileStore } from '../file-store.ts'
import { groupBy } from '../group-by.ts'
import { type Geometry, joined, range, triangleCount, withAttribute, withTriangles } from '../mesh/geometry.ts'
import { createBlockoutWriter } from '../write/blockouts.ts'
import { createModelWriter } from '../write/model-writer.ts'
import { geometryFrom, parseCaptureMesh, writeCaptureMesh } from './capture-mesh.ts'

export interface GroupTask {
  /** The folder of the file store. */
  store: string
  bounds: Box
  /** The files of the painted meshes of its zones, or of its smaller groups. */
  captureMeshes: string[]
}

export interface BakedGroup {
  asset: AssetRef
  captureMesh: string
  /** Metres by which it was simplified. */
  error: number
}

/** A group is simplified by this share of its size, so it is drawn where it is about this many pixels wide. */
const ERROR_SHARE = 1 / 512
/** Past this many triangles, the error is doubled, up to three times. */
const MOST_TRIANGLES = 40_000
const WELD_STEP = 2 ** -7

/** Zones that were exported apart meet only nearly. Snapped, they are one surface, which simplifies with no crack. */
function welded(geometry: Geometry): Geometry {
  const values = geometry.attributes.POSITION.values.map((value) => Math.round(value / WELD_STEP) * WELD_STEP)
  return withAttribute(geometry, 'POSITION', values, 3)
}

function reduceToBudget(locked: Geometry, leastError: number): { geometry: Geometry; error: number } {
  let error = leastError
  let geometry = reduce(locked, error, [])
  while (triangleCount(geometry) > MOST_TRIANGLES && error < leastError * 8) {
    error *= 2
    geometry = reduce(geometry, error, [])
  }
  return { geometry: withoutLocks(geometry), error }
}

/** Merges and simplifies painted meshes into one blockout. It depends on nothing but its task. */
export async function bakeGroup(task: GroupTask): Promise<BakedGroup> {
  const store = openFileStore(task.store)
  const origin = originNear(centreOf(task.bounds))
  const bounds = moved(task.bounds, minus(ZERO, origin))
  const merged = welded(
    joined(task.captureMeshes.map((file) => geometryFrom(origin, parseCaptureMesh(store.get(file))))),
  )
  const [locked] = withLocks([{ geometry: merged, material: null }], bounds)
  const { geometry, error } = reduceToBudget(locked.geometry, extentOf(bounds) * ERROR_SHARE)

  const isOpaque = (triangle: number): boolean =>
    geometry.attributes.COLOR_0.values[geometry.indices[triangle * 3] * 4 + 3] > 0.99
  const layers = groupBy(range(triangleCount(geometry)), isOpaque)
  const [opaque, seeThrough] = [layers.get(true), layers.get(false)].map((some) =>
    some ? withTriangles(geometry, some) : null,
  )
  const writer = createModelWriter(store, { origin, bounds })
  createBlockoutWriter(writer, WELD_STEP)(writer.group(writer.document.createScene(), ''), { opaque, seeThrough })
  return { asset: await writer.finish(), captureMesh: writeCaptureMesh(store, { origin, geometry }), error }
}
