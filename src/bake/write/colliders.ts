import type { Mesh } from '@gltf-transform/core'
import { centreOf } from '../../format/space.ts'
import { type Geometry, joined, positionsOnly, shapeOf, transformed, triangleCount } from '../mesh/geometry.ts'
import { groupBy, lumpsOf, partition } from '../mesh/partition.ts'
import type { Item } from '../zone/items.ts'
import type { Part } from '../zone/parts.ts'
import { hullOf } from '../zone/triggers.ts'
import type { Reused } from './draws.ts'
import { isUnsheared, type ModelWriter, type SharedFile } from './model-writer.ts'

/** Rapier builds a triangle mesh of this size in about half a millisecond, so a piece fits in any frame. */
export const PIECE_TRIANGLES = 2048

/** A shared geometry of up to this many lumps has its collider in shared files too. More would be too many requests. */
const MOST_SHARED_LUMPS = 16

export interface SharedLump {
  lump: Geometry
  piece: SharedFile
}

/** The lumps in which a shared geometry is solid, if it is too large to be so as it is and small enough to share. */
export function lumpsToShare(geometry: Geometry): Geometry[] {
  const lumps = triangleCount(geometry) > PIECE_TRIANGLES ? lumpsOf(shapeOf(geometry), PIECE_TRIANGLES) : []
  return lumps.length <= MOST_SHARED_LUMPS ? lumps : []
}

const placedShape = (part: Part): Geometry => transformed(positionsOnly(part.geometry), part.matrix)

/** A geometry with the given vertices. Its triangles only keep them from being dropped as unused. */
function pointCloud(points: number[]): Geometry {
  const count = points.length / 3
  const indices = new Uint32Array(Math.ceil(count / 3) * 3).map((_, i) => i % count)
  return { attributes: { POSITION: { values: Float32Array.from(points), size: 3 } }, indices }
}

/** Writes a zone's colliders as a second scene. Each child of the scene is one collider, made of all meshes below it. */
export function writeColliders(
  writer: ModelWriter,
  items: readonly Item[],
  reused: Reused,
  sharedLumps: ReadonlyMap<Geometry, SharedLump[]>,
): void {
  const scene = writer.document.createScene('colliders')
  const unique: Geometry[] = []
  const repeated: Part[] = []
  for (const object of items.flatMap((item) => item.objects)) {
    const solids = object.filter((part) => part.solid && triangleCount(part.geometry) > 0)
    const hull = solids[0]?.solid === 'hull' && hullOf(joined(solids.map(placedShape)).attributes.POSITION.values)
    if (hull) writer.addPlaced(writer.group(scene, '', { hull: true }), pointCloud(hull), null)
    // A flat hull has no volume, so it too is solid as triangles.
    for (const part of hull ? [] : solids) {
      if (reused.has(part.geometry) && isUnsheared(part.matrix)) repeated.push(part)
      else unique.push(placedShape(part))
    }
  }
  for (const lump of unique.length > 0 ? lumpsOf(shapeOf(joined(unique)), PIECE_TRIANGLES) : []) {
    writer.addPlaced(writer.group(scene, ''), lump, null)
  }

  // Repeated geometry is stored once, or not at all where it is a piece, and the page multiplies it out.
  const placements = [...groupBy(repeated, (part) => part.geometry)].flatMap(([geometry, uses]) => {
    const whole = triangleCount(geometry) <= PIECE_TRIANGLES && reused.get(geometry)
    const shared = whole ? [{ lump: geometry, piece: whole }] : (sharedLumps.get(geometry) ?? [])
    const lumps =
      shared.length > 0
        ? shared
        : lumpsOf(shapeOf(geometry), PIECE_TRIANGLES).map((lump) => ({ lump, piece: undefined }))
    return lumps.flatMap(({ lump, piece }) => {
      const mesh: Mesh = writer.mesh(positionsOnly(lump), null, piece)
      return uses.map((part) => ({ mesh, part, triangles: triangleCount(lump) }))
    })
  })
  const fits = (group: Uint32Array): boolean =>
    group.reduce((sum, i) => sum + placements[i].triangles, 0) <= PIECE_TRIANGLES
  for (const group of partition(
    placements.flatMap(({ part }) => centreOf(part.bounds)),
    fits,
  )) {
    const collider = writer.group(scene, '')
    for (const [mesh, uses] of groupBy(
      [...group].map((i) => placements[i]),
      (each) => each.mesh,
    )) {
      writer.addInstances(
        collider,
        mesh,
        uses.map(({ part }) => part.matrix),
      )
    }
  }
  if (scene.listChildren().length === 0) scene.dispose()
}
