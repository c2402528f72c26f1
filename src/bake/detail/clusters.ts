import type { Mesh as GltfMesh, Material, Node } from '@gltf-transform/core'
import type { Cluster, Level, SurfacePatch } from '../../format/detail.ts'
import { type Box, centreOf, extentOf, union } from '../../format/space.ts'
import { addBakedExtras } from '../baked-extras.ts'
import type { FileStore } from '../file-store.ts'
import { groupBy } from '../group-by.ts'
import { type Geometry, totalAreaOf, triangleCount } from '../mesh/geometry.ts'
import { partition } from '../mesh/partition.ts'
import type { MeshPlacement, ModelWriter } from '../write/model-writer.ts'
import { writeGeometryFile } from '../write/shared-geometries.ts'
import type { SharedFile } from '../write/store-model.ts'
import { boundsOf } from '../zone/mesh-instance.ts'
import type { AuthoredLevels } from './authored-levels.ts'
import { isFoliage } from './foliage.ts'
import { LEAST_TRIANGLES, levelsOf, type Reducible, withLocks, withoutLocks } from './levels.ts'
import { fewerPatches } from './patches.ts'

/** A placement, with the bounds that the mesh has there. */
export type BoundedPlacement = MeshPlacement & { bounds: Box }

/** Adds meshes to a model at their coarsest level, and writes their finer levels as files of their own. */
export interface ClusterWriter {
  readonly clusters: Cluster[]
  /** `meshes` are all that is merged in one chunk, in the zone's coordinates. */
  addMerged(parent: Node, meshes: readonly Reducible[]): Promise<void>
  /** Each of `draws` is one instanced draw, or several if it is heavy. */
  addInstanced(
    parent: Node,
    mesh: Reducible & { sharedGeometry?: SharedFile },
    draws: BoundedPlacement[][],
  ): Promise<void>
  /** The same for an object with levels of its own. */
  addAuthored(parent: Node, object: AuthoredLevels, placements: BoundedPlacement[]): Promise<void>
}

/** The levels of an instanced geometry, in its own units. */
interface InstancedLevels {
  base: Geometry
  /** The file of `base`, once a zone has shared it. */
  baseFile?: SharedFile
  baseError: number
  levels: Level[]
}

/** Remembers the levels of a source file's instanced geometries, which several of its zones may place. */
export type InstancedLevelCache = Map<Geometry, Map<Material | null, InstancedLevels | null>>

const MOST_TRIANGLES = 14_000
/** The instances of one geometry are split into at most about this many draws, so that the far ones can be coarser. */
const MOST_INSTANCED_DRAWS = 6
/** The coarsest level of an instanced geometry may be off by this share of its size. */
const MOST_INSTANCED_ERROR = 1 / 12
const PATCHES = 6

/** The metres by which the coarsest level may be off. It is what the first step is taken in, so it must be recognisable. */
function mostErrorIn(zoneBounds: Box): number {
  const extent = extentOf(zoneBounds)
  return Math.min(extent / 16, Math.max(0.25, extent / 128))
}

const levelOf = ({ file, bytes, memory }: SharedFile, error: number): Level => ({ file, bytes, memory, error })

/** Meshes of like size that lie together. One that spans the zone would keep all the others near. Heavy foliage is alone. */
function clustered<Mesh extends Reducible & { bounds: Box }>(meshes: readonly Mesh[]): Mesh[][] {
  const sizeClassOf = ({ bounds }: Mesh): number => Math.floor(Math.log2(Math.max(4, extentOf(bounds))) / 1.5)
  const kindOf = (mesh: Mesh): Mesh | number =>
    triangleCount(mesh.geometry) >= LEAST_TRIANGLES.cluster && isFoliage(mesh.geometry) ? mesh : sizeClassOf(mesh)
  return [...groupBy(meshes, kindOf).values()].flatMap((alike) => {
    const centres = alike.flatMap(({ bounds }) => centreOf(bounds))
    const fits = (group: Uint32Array): boolean =>
      group.reduce((sum, i) => sum + triangleCount(alike[i].geometry), 0) <= MOST_TRIANGLES
    return partition(centres, fits).map((group) => Array.from(group, (i) => alike[i]))
  })
}

function splitDraw(placements: BoundedPlacement[], triangles: number): BoundedPlacement[][] {
  const most = Math.max(MOST_TRIANGLES / triangles, (1.5 * placements.length) / MOST_INSTANCED_DRAWS)
  const centres = placements.flatMap(({ bounds }) => centreOf(bounds))
  return partition(centres, (group) => group.length <= most).map((group) => Array.from(group, (i) => placements[i]))
}

/** `unit` is the metres that one of the geometry's units has. */
async function writeInstancedLevels(mesh: Reducible, unit: number, store: FileStore): Promise<InstancedLevels | null> {
  const bounds = boundsOf(mesh.geometry)
  const reduced = levelsOf(withLocks([mesh], bounds), bounds, extentOf(bounds) * MOST_INSTANCED_ERROR, unit)
  const base = reduced.pop()
  if (!base || reduced.length === 0) return null
  const levels: Level[] = []
  for (const { error, geometries } of reduced)
    levels.unshift(levelOf(await writeGeometryFile(geometries, store), error))
  return { base: base.geometries[0], baseError: base.error, levels }
}

async function levelsOfInstanced(
  mesh: Reducible,
  { matrix }: BoundedPlacement,
  store: FileStore,
  cache: InstancedLevelCache,
): Promise<InstancedLevels | null> {
  // Roughly, so that files which scale it a little differently still share its levels.
  const unit = 4 ** Math.round(Math.log2(matrix.getMaxScaleOnAxis()) / 2)
  const byMaterial = cache.get(mesh.geometry) ?? new Map()
  cache.set(mesh.geometry, byMaterial)
  if (!byMaterial.has(mesh.material)) byMaterial.set(mesh.material, await writeInstancedLevels(mesh, unit, store))
  return byMaterial.get(mesh.material)
}

/** `zoneBounds` are those that `writer` was made with. */
export function createClusterWriter(
  writer: ModelWriter,
  zoneBounds: Box,
  store: FileStore,
  instancedLevels: InstancedLevelCache,
): ClusterWriter {
  const clusters: Cluster[] = []
  const copyOf = (material: Material | null): Material | null => material && writer.copy(material)

  async function addCluster(parent: Node, meshes: readonly (Reducible & { bounds: Box })[]): Promise<void> {
    const isHeavy = meshes.reduce((sum, { geometry }) => sum + triangleCount(geometry), 0) >= LEAST_TRIANGLES.cluster
    const bounds = union(meshes.map((mesh) => mesh.bounds))
    const reduced = levelsOf(meshes, bounds, isHeavy ? mostErrorIn(zoneBounds) : 0)
    const base = reduced[reduced.length - 1]
    const nodes = meshes.map(({ material }, slot) =>
      writer.addPlaced(parent, base.geometries[slot], copyOf(material), { error: base.error }),
    )
    if (reduced.length === 1) return

    const levels: Level[] = []
    for (const { error, geometries } of reduced.slice(0, -1)) {
      const levelWriter = writer.createSibling()
      const scene = levelWriter.document.createScene()
      for (const [slot, geometry] of geometries.entries())
        levelWriter.addPlaced(scene, geometry, null, { material: meshes[slot].material, error })
      levels.unshift(levelOf(await levelWriter.finish(), error))
    }
    for (const [slot, node] of nodes.entries()) addBakedExtras(node, { cluster: [clusters.length, slot] })
    const patches = meshes.map(
      (mesh): SurfacePatch => ({ box: mesh.bounds, area: totalAreaOf(mesh.geometry), scale: 1 }),
    )
    clusters.push({ baseError: base.error, levels, patches: fewerPatches(patches, PATCHES) })
  }

  async function addMerged(parent: Node, meshes: readonly Reducible[]): Promise<void> {
    if (meshes.length === 0) return
    const bounded = meshes.map((mesh) => ({ ...mesh, bounds: boundsOf(mesh.geometry) }))
    const locked = withLocks(bounded, union(bounded.map(({ bounds }) => bounds)))
    const isLight = ({ geometry }: Reducible): boolean => triangleCount(geometry) < LEAST_TRIANGLES.mesh
    for (const { geometry, material } of locked.filter(isLight)) {
      writer.addPlaced(parent, withoutLocks(geometry), copyOf(material))
    }
    for (const cluster of clustered(locked.filter((mesh) => !isLight(mesh)))) await addCluster(parent, cluster)
  }

  /** One cluster for each draw. `meshes` are those of the coarsest level, by slot, and `finest` the geometries of the finest. */
  function addInstancedClusters(
    parent: Node,
    { meshes, finest, ...refinable }: Omit<Cluster, 'patches'> & { meshes: GltfMesh[]; finest: Geometry[] },
    draws: BoundedPlacement[][],
  ): void {
    const area = finest.reduce((sum, geometry) => sum + totalAreaOf(geometry), 0)
    const triangles = finest.reduce((sum, geometry) => sum + triangleCount(geometry), 0)
    for (const draw of draws.flatMap((placements) => splitDraw(placements, triangles))) {
      for (const [slot, mesh] of meshes.entries()) {
        for (const node of writer.addInstances(parent, mesh, draw))
          addBakedExtras(node, { cluster: [clusters.length, slot] })
      }
      const patches = draw.map(({ bounds, matrix }): SurfacePatch => {
        const scale = matrix.getMaxScaleOnAxis()
        return { box: bounds, area: area * scale ** 2, scale }
      })
      clusters.push({ ...refinable, patches: fewerPatches(patches, PATCHES) })
    }
  }

  const addAuthored: ClusterWriter['addAuthored'] = async (parent, { materials, levels: all }, placements) => {
    const base = all[all.length - 1]
    const meshes = materials.map((material, slot) => writer.mesh(base.geometries[slot], copyOf(material)))
    const levels: Level[] = []
    for (const { error, geometries } of all.slice(0, -1))
      levels.unshift(levelOf(await writeGeometryFile(geometries, store), error))
    addInstancedClusters(parent, { meshes, finest: all[0].geometries, baseError: base.error, levels }, [placements])
  }

  const addInstanced: ClusterWriter['addInstanced'] = async (parent, { geometry, material, sharedGeometry }, draws) => {
    const triangles = triangleCount(geometry)
    const isHeavy = triangles >= LEAST_TRIANGLES.instanced && triangles * draws.flat().length >= LEAST_TRIANGLES.cluster
    const reduced = isHeavy
      ? await levelsOfInstanced({ geometry, material }, draws[0][0], store, instancedLevels)
      : null
    if (!reduced) {
      const mesh = writer.mesh(geometry, copyOf(material), sharedGeometry)
      for (const draw of draws) writer.addInstances(parent, mesh, draw)
      return
    }
    const { base, baseError, levels } = reduced
    if (sharedGeometry) reduced.baseFile ??= await writeGeometryFile([base], store)
    const mesh = writer.mesh(base, copyOf(material), sharedGeometry && reduced.baseFile)
    addInstancedClusters(parent, { meshes: [mesh], finest: [geometry], baseError, levels }, draws)
  }

  return { clusters, addMerged, addInstanced, addAuthored }
}
