import { serialize } from 'node:v8'
import type { Document, Node, Scene } from '@gltf-transform/core'
import type { AssetRef } from '../../format/manifest.ts'
import { type Box, isEmpty } from '../../format/space.ts'
import type { Painter } from '../blockout/paint.ts'
import type { FileStore } from '../file-store.ts'
import { groupBy } from '../group-by.ts'
import { type Geometry, joined, triangleCount } from '../mesh/geometry.ts'
import type { Inventory } from '../zone/inventory.ts'
import { boundsOfInstances, type MeshInstance } from '../zone/mesh-instance.ts'
import { isAuthored, meshInstancesOfAll, type Placeable } from '../zone/placeables.ts'
import { createBlockoutWriter } from './blockouts.ts'
import { withColliders, writeColliders } from './colliders.ts'
import { writeDraws } from './draws.ts'
import type { StoredImage } from './images.ts'
import { createKeptWriter } from './kept.ts'
import { writeMarkers } from './markers.ts'
import { createModelWriter, type ModelWriter } from './model-writer.ts'
import type { Reused } from './pieces.ts'

/** What all the zones of one source file have in common. */
export interface FileContext {
  source: Document
  inventory: Inventory
  store: FileStore
  images: ReadonlyMap<string, StoredImage>
  paint: Painter
}

interface ChunkContents {
  /** Its node in the baked model. */
  node: Node
  name: string
  bounds: Box
  placeables: Placeable[]
  instances: MeshInstance[]
}

/** Writes what a zone is when the player is in it: its chunks in full, and a second model of its colliders. */
export async function writeCloseup(
  { source, inventory, store, images }: FileContext,
  placeables: readonly Placeable[],
  bounds: Box,
  reused: Reused,
): Promise<{ asset: AssetRef; draws: number }> {
  const writer = createModelWriter(store, bounds, source)
  const scene = writer.document.createScene().setExtras(source.getRoot().getDefaultScene()?.getExtras() ?? {})
  const chunks = addChunks(writer, scene, placeables, bounds)

  const kept = createKeptWriter(writer, source, inventory.placement, reused)
  for (const chunk of chunks) {
    for (const placeable of chunk.placeables) kept.add(chunk.node, placeable.kept)
  }
  kept.finish()

  const markerOf = writeMarkers(writer, scene, placeables, inventory, kept)
  for (const { node, instances } of chunks) {
    const statics = instances.filter(({ drawn }) => drawn === 'static')
    writeDraws(writer, node, statics, reused.geometries, markerOf)
  }

  const visuals = await writer.finish(images)
  const colliders = await writeColliders(store, placeables, bounds, reused)
  return { asset: colliders ? withColliders(visuals, colliders) : visuals, draws: countDraws(writer.document) }
}

/** Writes what a zone is from afar, and the mesh that skyboxes are captured from. Null if there is nothing to see. */
export async function writeBlockout(
  { store, source, images, paint }: FileContext,
  placeables: readonly Placeable[],
  bounds: Box,
): Promise<{ asset: AssetRef; captureMesh: string; triangles: number } | null> {
  const writer = createModelWriter(store, bounds, source)
  const scene = writer.document.createScene()
  const blockouts = createBlockoutWriter(writer, paint)

  const painted: Geometry[] = []
  for (const chunk of addChunks(writer, scene, placeables, bounds)) {
    if (isAuthored(chunk.name)) painted.push(...blockouts.addAuthored(chunk.node, chunk.instances))
    else painted.push(...blockouts.addGenerated(chunk.node, chunk.instances, chunk.bounds))
  }
  if (painted.length === 0) return null

  const captureMesh = joined(painted)
  return {
    asset: await writer.finish(images),
    captureMesh: store.put(serialize(captureMesh), 'mesh'),
    triangles: triangleCount(captureMesh),
  }
}

/** Adds an empty node for each chunk. */
function addChunks(writer: ModelWriter, scene: Scene, all: readonly Placeable[], zoneBounds: Box): ChunkContents[] {
  const chunks: ChunkContents[] = []
  for (const [name, placeables] of groupBy(all, (placeable) => placeable.chunk)) {
    const instances = meshInstancesOfAll(placeables)
    const ownBounds = boundsOfInstances(instances)
    const bounds = isEmpty(ownBounds) ? zoneBounds : ownBounds
    const node = writer.group(scene, '', { chunk: { name, bounds } })
    chunks.push({ node, name, bounds, placeables, instances })
  }
  return chunks
}

function countDraws(document: Document): number {
  const nodes = document.getRoot().listNodes()
  return nodes.reduce((sum, node) => sum + (node.getMesh()?.listPrimitives().length ?? 0), 0)
}
