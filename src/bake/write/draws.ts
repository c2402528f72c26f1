import type { Material, Node } from '@gltf-transform/core'
import { type Geometry, joined, layoutOf, triangleCount, vertexCount } from '../mesh/geometry.ts'
import { groupBy, lumpsOf } from '../mesh/partition.ts'
import { type Part, placed } from '../zone/parts.ts'
import { isUnsheared, type ModelWriter, type SharedFile } from './model-writer.ts'

/** The geometries that a zone stores once and places many times. Those with a file are shared with other zones. */
export type Reused = ReadonlyMap<Geometry, SharedFile | undefined>

/** A smaller geometry costs more as a request and a draw than it does as a copy. */
export const SMALLEST_PIECE = 24
/** A zone that shares more geometries than this is no kit: it is a copy of another zone, and is better merged. */
const MOST_PIECES = 96
/** Instancing costs a draw, so it must save this many triangles; and past the best few geometries, this many. */
const INSTANCING = { saves: 1500, best: 16, otherwiseSaves: 30_000 }
/** Merged geometry is cut at about this size: 16-bit indices, an upload that fits in a frame, and something to cull. */
const MERGED_VERTICES = 60_000
/** Up to this many see-through parts stay apart, so that the renderer can sort them. */
const SORTED_PARTS = 12

/** Picks the geometries to instance, and says which of them are worth a file of their own. */
export function chooseReused(
  parts: readonly Part[],
  isShared: (hash: string) => boolean,
): Map<Geometry, { shared: boolean }> {
  const candidates = [
    ...groupBy(
      parts.filter((part) => part.hash && (part.drawn !== 'kept' || isShared(part.hash))),
      (part) => part.geometry,
    ),
  ]
    .map(([geometry, uses]) => ({
      geometry,
      saves: (uses.length - 1) * triangleCount(geometry),
      shared:
        uses.some((part) => part.drawn) &&
        triangleCount(geometry) >= SMALLEST_PIECE &&
        isShared(uses[0].hash as string),
    }))
    .sort((a, b) => b.saves - a.saves)
  const isKit = candidates.filter(({ shared }) => shared).length <= MOST_PIECES
  const chosen = candidates.filter(
    ({ saves, shared }, rank) =>
      (shared && isKit) || saves >= (rank < INSTANCING.best ? INSTANCING.saves : INSTANCING.otherwiseSaves),
  )
  return new Map(chosen.map(({ geometry, shared }) => [geometry, { shared }]))
}

/** Draws static parts in as few calls as their materials allow. */
export function writeDraws(writer: ModelWriter, parent: Node, parts: readonly Part[], reused: Reused): void {
  const seeThrough = (material: Material | null): boolean => material?.getAlphaMode() === 'BLEND'
  const sortable = parts.filter((part) => seeThrough(part.material)).length <= SORTED_PARTS
  const surfaces = parts.filter((part) => triangleCount(part.geometry) > 0 && part.matrix.getMaxScaleOnAxis() > 0)

  for (const [source, alike] of groupBy(surfaces, (part) => part.material)) {
    const material = source && writer.copy(source)
    const apart = seeThrough(source) && sortable
    // The thickness of a volume scales with its node, so that scale cannot be applied to the vertices.
    const needsNode = apart || Boolean(source?.getExtension('KHR_materials_volume'))
    const merged: Part[] = []
    for (const [geometry, uses] of groupBy(alike, (part) => part.geometry)) {
      const placeable =
        needsNode || reused.has(geometry) ? groupBy(uses, (part) => isUnsheared(part.matrix)) : new Map([[false, uses]])
      for (const part of placeable.get(false) ?? []) merged.push(part)
      const matrices = placeable.get(true)?.map((part) => part.matrix)
      if (!matrices) continue
      const mesh = writer.mesh(geometry, material, reused.get(geometry))
      for (const batch of needsNode ? matrices.map((matrix) => [matrix]) : [matrices])
        writer.addInstances(parent, mesh, batch)
    }
    for (const group of groupBy(merged, (part) => layoutOf(part.geometry)).values()) {
      const geometry = joined(group.map(placed))
      const most = Math.max(1, Math.floor((triangleCount(geometry) * MERGED_VERTICES) / vertexCount(geometry)))
      for (const lump of lumpsOf(geometry, most)) writer.addPlaced(parent, lump, material)
    }
  }
}
