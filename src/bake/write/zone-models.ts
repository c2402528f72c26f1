import type { Document, Node, Scene } from '@gltf-transform/core'
import { type ModelDetail, refinablesOf } from '../../format/detail.ts'
import { BAKED_KEY, type BakedNode } from '../../format/extras.ts'
import type { AssetRef, ChunkError } from '../../format/manifest.ts'
import { type Box, isEmpty, moved, plus } from '../../format/space.ts'
import { addBakedExtras } from '../baked-extras.ts'
import { writeCaptureMesh } from '../blockout/capture-mesh.ts'
import { generateBlockout, paintAndMerge } from '../blockout/generate.ts'
import { type Measurement, measureBlockout } from '../blockout/measure.ts'
import type { Painter } from '../blockout/paint.ts'
import type { FeatureMeter } from '../blockout/texture-features.ts'
import { meshesWithOtherMaterials } from '../detail/authored-levels.ts'
import { type ClusterWriter, createClusterWriter, type InstancedLevelCache } from '../detail/clusters.ts'
import { modelImagesOf } from '../detail/model-images.ts'
import type { FileStore } from '../file-store.ts'
import { groupBy } from '../group-by.ts'
import type { StoredImage } from '../image/store-images.ts'
import { type Geometry, joined, triangleCount } from '../mesh/geometry.ts'
import type { Inventory } from '../zone/inventory.ts'
import type { LocalZone } from '../zone/local-zone.ts'
import { boundsOfInstances, hasTriangles, isInCloseup, isSeenAtRest, type MeshInstance } from '../zone/mesh-instance.ts'
import { type MovableSolidRecord, movableSolidsOf } from '../zone/movable-solids.ts'
import { isAuthored, meshInstancesOfAll, type Placeable } from '../zone/placeables.ts'
import { createBlockoutWriter } from './blockouts.ts'
import { withColliders, writeColliders } from './colliders.ts'
import { writeDraws, writeLevelled } from './draws.ts'
import { writeEmpties } from './empties.ts'
import { createKeptWriter } from './kept.ts'
import { instancedIn } from './light-copies.ts'
import { createModelWriter, type ModelWriter } from './model-writer.ts'
import type { Reused } from './reused.ts'

/** What all the zones of one source file have in common. */
export interface FileContext {
  source: Document
  inventory: Inventory
  store: FileStore
  images: ReadonlyMap<string, StoredImage>
  paint: Painter
  featureAt: FeatureMeter
  instancedLevels: InstancedLevelCache
}

export interface WrittenModel {
  asset: AssetRef
  detail: ModelDetail
}

/** How a chunk's blockout compares with its close-up, in world coordinates. */
export type MeasuredChunk = ChunkError & Pick<Measurement, 'lost'> & { name: string }

export interface WrittenBlockout {
  /** Null if there is nothing to see. */
  model: (WrittenModel & { captureMesh: string; triangles: number }) | null
  chunks: MeasuredChunk[]
}

interface ChunkContents {
  /** Its node in the baked model. */
  node: Node
  name: string
  bounds: Box
  placeables: Placeable[]
  instances: MeshInstance[]
}

/** Writes a zone with its own materials: a model of its chunks, their finer levels, and a model of its colliders. */
export async function writeCloseup(
  context: FileContext,
  zone: LocalZone,
  mergedObjects: ReadonlySet<Node>,
  reused: Reused,
  measured: readonly MeasuredChunk[],
): Promise<WrittenModel & { draws: number; movableSolids: MovableSolidRecord[] }> {
  const { source, inventory, store, instancedLevels } = context
  const writer = createModelWriter(store, zone, source)
  const scene = writer.document.createScene().setExtras(source.getRoot().getDefaultScene()?.getExtras() ?? {})
  const chunks = addChunks(writer, scene, zone, measured)

  const kept = createKeptWriter(writer, source, inventory.placement, reused, mergedObjects)
  for (const chunk of chunks) {
    for (const placeable of chunk.placeables) kept.add(chunk.node, placeable.kept)
  }
  kept.finish()

  const objectIdOf = writeEmpties(writer, scene, zone.placeables, inventory, kept)
  const clusters = createClusterWriter(writer, zone.bounds, store, instancedLevels)
  const staticsByChunk = chunks.map(({ instances }) => instances.filter(({ drawn }) => drawn === 'static'))
  const instanced = instancedIn(staticsByChunk, reused.geometries)
  for (const [i, { node }] of chunks.entries()) {
    const statics = staticsByChunk[i]
    // A merged object may get a draw of its own, and must then be one mesh.
    const neverSeparate = statics.filter((each) => !mergedObjects.has(each.node))
    const levelled = await writeLevelled(clusters, node, neverSeparate, objectIdOf, context.paint)
    await writeDraws(
      clusters,
      node,
      statics.filter((each) => !levelled.has(each)),
      instanced[i],
      objectIdOf,
    )
  }

  const objects = new Set(zone.instances.flatMap(({ levelled }) => levelled ?? []))
  const drawn = [...zone.instances.filter(isInCloseup), ...[...objects].flatMap(meshesWithOtherMaterials)]
  const { asset, detail } = await finishModel(context, writer, clusters, drawn, zone)
  const colliders = await writeColliders(store, zone, mergedObjects, reused, kept.objectIdOfNode)
  const movableSolids = movableSolidsOf(zone.placeables, kept.objectIdOfNode)
  return { asset: colliders ? withColliders(asset, colliders) : asset, detail, draws: countDraws(scene), movableSolids }
}

/** Writes what a zone is from afar, and the mesh that skyboxes and groups are made from. */
export async function writeBlockout(context: FileContext, zone: LocalZone): Promise<WrittenBlockout> {
  const { store, source, paint, instancedLevels } = context
  const { origin } = zone
  const writer = createModelWriter(store, zone, source)
  const clusters = createClusterWriter(writer, zone.bounds, store, instancedLevels)
  const addGenerated = createBlockoutWriter(writer)
  const isAuthoredMesh = (instance: MeshInstance): boolean => instance.drawn === 'blockout' && hasTriangles(instance)

  async function addAuthored({ node, instances }: ChunkContents): Promise<Geometry[]> {
    const authored = instances.filter(isAuthoredMesh)
    await writeDraws(clusters, node, authored, new Map())
    return authored.length > 0 ? [paintAndMerge(authored, paint)] : []
  }

  const all: Geometry[] = []
  const chunks: MeasuredChunk[] = []
  for (const chunk of addChunks(writer, writer.document.createScene(), zone)) {
    const { name, node } = chunk
    const closeup = chunk.instances.filter(isSeenAtRest)
    const painted = isAuthored(name)
      ? await addAuthored(chunk)
      : addGenerated(node, generateBlockout(closeup, chunk.bounds, paint))
    const { shapeError, colourError, lost } = measureBlockout(
      closeup,
      painted.length > 0 ? joined(painted) : null,
      context,
    )
    // An authored blockout has materials of its own, which are as its artist meant them.
    const error = Math.max(shapeError, isAuthored(name) ? 0 : colourError)
    for (const point of lost) point.position = plus(origin, point.position)
    chunks.push({ name, bounds: moved(chunk.bounds, origin), error, lost })
    all.push(...painted)
  }
  if (all.length === 0) return { model: null, chunks }

  const geometry = joined(all)
  const model = await finishModel(context, writer, clusters, zone.instances.filter(isAuthoredMesh), zone)
  const captureMesh = writeCaptureMesh(store, { origin, geometry })
  return { model: { ...model, captureMesh, triangles: triangleCount(geometry) }, chunks }
}

/** Tells a model what it can be refined with, and stores it. `drawn` are the meshes that have their own materials in it. */
async function finishModel(
  { images }: FileContext,
  writer: ModelWriter,
  { clusters }: ClusterWriter,
  drawn: readonly MeshInstance[],
  { origin, bounds }: LocalZone,
): Promise<WrittenModel> {
  const detail: ModelDetail = { clusters, images: modelImagesOf(writer.document, drawn, bounds, images) }
  for (const patch of refinablesOf(detail).flatMap(({ patches }) => patches)) patch.box = moved(patch.box, origin)
  const [scene] = writer.document.getRoot().listScenes()
  if (clusters.length + detail.images.length > 0) {
    addBakedExtras(scene, { detail })
  }
  const used = detail.images.flatMap(({ file }) => images.get(file) ?? [])
  const asset = await writer.finish(used.filter(({ preview }) => !preview).map(({ full }) => full))
  for (const { preview } of used) asset.memory += preview?.memory ?? 0
  return { asset, detail }
}

/** Adds an empty node for each chunk. */
function addChunks(
  writer: ModelWriter,
  scene: Scene,
  zone: LocalZone,
  measured: readonly MeasuredChunk[] = [],
): ChunkContents[] {
  const chunks: ChunkContents[] = []
  for (const [name, placeables] of groupBy(zone.placeables, (placeable) => placeable.chunk)) {
    const instances = meshInstancesOfAll(placeables)
    const ownBounds = boundsOfInstances(instances)
    const bounds = isEmpty(ownBounds) ? zone.bounds : ownBounds
    const error = measured.find((chunk) => chunk.name === name)?.error || undefined
    const node = writer.group(scene, '', { chunk: { name, bounds: moved(bounds, zone.origin), error } })
    chunks.push({ node, name, bounds, placeables, instances })
  }
  return chunks
}

function countDraws(parent: Scene | Node): number {
  const drawn = parent.listChildren().filter((node) => !(node.getExtras()[BAKED_KEY] as BakedNode | undefined)?.dormant)
  return drawn.reduce((sum, node) => sum + (node.getMesh()?.listPrimitives().length ?? 0) + countDraws(node), 0)
}
