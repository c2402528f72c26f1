import { ZERO } from '../../format/space.ts'
import type { FileStore } from '../file-store.ts'
import { duplicatesIn, groupBy } from '../group-by.ts'
import { type Geometry, triangleCount } from '../mesh/geometry.ts'
import { boundsOf, type MeshInstance, trianglesOfInstances } from '../zone/mesh-instance.ts'
import { colliderPartsToShare } from './colliders.ts'
import { createModelWriter } from './model-writer.ts'
import type { ColliderPart, Reused } from './reused.ts'
import type { SharedFile } from './store-model.ts'

/** Writes each shared geometry of one source file once, however many of its zones use it. */
export interface SharedGeometryWriter {
  /** Chooses what a zone reuses, and writes the shared geometries that it needs. */
  reusedIn(instances: readonly MeshInstance[]): Promise<Reused>
}

/** A smaller geometry costs more as a request and a draw than it does as a copy. */
export const MIN_SHARED_TRIANGLES = 24
/**
 * A zone that shares more geometries than this is not built from a kit: it copies another zone, and is better merged.
 */
const MOST_SHARED_GEOMETRIES = 96
/** Instancing costs a draw, so it must save `saves` triangles; and past the `best` few geometries, `otherwiseSaves`. */
const INSTANCING = { saves: 1500, best: 16, otherwiseSaves: 30_000 }

/** `inOtherFiles` are the hashes of the geometries that other source files have too. */
export function createSharedGeometryWriter(
  store: FileStore,
  inOtherFiles: readonly string[],
  cells: readonly { instances: readonly MeshInstance[] }[],
): SharedGeometryWriter {
  // A geometry that several cells use is shared as if they were several files.
  const inSeveralCells = duplicatesIn(cells.flatMap(({ instances }) => [...new Set(instances.map(({ hash }) => hash))]))
  const sharedHashes = new Set([...inOtherFiles, ...inSeveralCells])
  const sharedGeometries = new Map<Geometry, SharedFile>()
  const colliderParts = new Map<Geometry, ColliderPart[]>()

  async function writeColliderParts(whole: Geometry): Promise<void> {
    const parts: ColliderPart[] = []
    for (const geometry of colliderPartsToShare(whole)) {
      parts.push({ geometry, sharedGeometry: await writeGeometryFile([geometry], store) })
    }
    colliderParts.set(whole, parts)
  }

  return {
    async reusedIn(instances) {
      const geometries = new Map<Geometry, SharedFile | undefined>()
      for (const { geometry, isShared } of chooseReused(instances, sharedHashes)) {
        if (isShared && !sharedGeometries.has(geometry))
          sharedGeometries.set(geometry, await writeGeometryFile([geometry], store))
        geometries.set(geometry, isShared ? sharedGeometries.get(geometry) : undefined)
      }
      for (const { geometry, solid } of instances) {
        const isSharedSolid = solid === 'mesh' && geometries.get(geometry) !== undefined
        if (isSharedSolid && !colliderParts.has(geometry)) await writeColliderParts(geometry)
      }
      return { geometries, colliderParts }
    },
  }
}

/** Picks the geometries to instance, and says which of them are worth a file of their own. */
function chooseReused(
  instances: readonly MeshInstance[],
  sharedHashes: ReadonlySet<string | null>,
): { geometry: Geometry; isShared: boolean }[] {
  const reusable = instances.filter(({ hash, drawn }) => hash && (drawn !== 'kept' || sharedHashes.has(hash)))
  const candidates = [...groupBy(reusable, (instance) => instance.geometry)].map(([geometry, uses]) => {
    const triangles = triangleCount(geometry)
    const isDrawn = uses.some((instance) => instance.drawn)
    const isShared = isDrawn && triangles >= MIN_SHARED_TRIANGLES && sharedHashes.has(uses[0].hash)
    return { geometry, isShared, saves: trianglesOfInstances(uses) - triangles }
  })
  candidates.sort((a, b) => b.saves - a.saves)
  const isKit = candidates.filter(({ isShared }) => isShared).length <= MOST_SHARED_GEOMETRIES
  return candidates.filter(({ saves, isShared }, rank) => {
    const mustSave = rank < INSTANCING.best ? INSTANCING.saves : INSTANCING.otherwiseSaves
    return (isShared && isKit) || saves >= mustSave
  })
}

/** Writes a geometry, or one for each slot of a cluster, as a file. Equal geometries give the same file. */
export function writeGeometryFile(geometries: readonly Geometry[], store: FileStore): Promise<SharedFile> {
  const writer = createModelWriter(store, { bounds: boundsOf(geometries[0]), origin: ZERO })
  const scene = writer.document.createScene()
  for (const geometry of geometries) writer.group(scene, '').setMesh(writer.mesh(geometry, null))
  return writer.finish()
}
