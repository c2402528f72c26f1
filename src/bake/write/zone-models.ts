import { serialize } from 'node:v8'
import type { Document, Material } from '@gltf-transform/core'
import { BAKED_KEY, type BakedMaterial } from '../../format/extras.ts'
import type { AssetRef } from '../../format/manifest.ts'
import { type Box, isEmpty, union } from '../../format/space.ts'
import { generateBlockout, paintedSoup } from '../blockout/generate.ts'
import type { Painter } from '../blockout/paint.ts'
import type { FileStore } from '../file-store.ts'
import { type Geometry, joined, triangleCount } from '../mesh/geometry.ts'
import { groupBy } from '../mesh/partition.ts'
import type { Inventory } from '../zone/inventory.ts'
import { type Item, isAuthored, partsOfItems } from '../zone/items.ts'
import type { Part } from '../zone/parts.ts'
import { type SharedLump, writeColliders } from './colliders.ts'
import { type Reused, writeDraws } from './draws.ts'
import type { StoredImage } from './images.ts'
import { createKeptWriter } from './kept.ts'
import { createModelWriter, place } from './model-writer.ts'

/** What all the zones of one source file have in common. */
export interface FileContext {
  source: Document
  inventory: Inventory
  store: FileStore
  images: ReadonlyMap<string, StoredImage>
  paint: Painter
  sharedLumps: Map<Geometry, SharedLump[]>
}

const isCloseup = (part: Part): boolean => part.drawn === 'static' || part.drawn === 'kept'

function chunksOf(items: readonly Item[], bounds: Box): { name: string; bounds: Box; items: Item[]; parts: Part[] }[] {
  const groups = [...groupBy(items, (item) => item.chunk)]
  return groups.map(([name, some]) => {
    const parts = partsOfItems(some)
    const own = union(parts.map((part) => part.bounds))
    return { name, bounds: isEmpty(own) ? bounds : own, items: some, parts }
  })
}

/** Writes what a zone is when the player is in it: its chunks in full, and its colliders. */
export async function writeCloseup(
  context: FileContext,
  items: readonly Item[],
  bounds: Box,
  reused: Reused,
): Promise<AssetRef & { draws: number }> {
  const writer = createModelWriter(context.store, bounds, context.source)
  const scene = writer.document.createScene().setExtras(context.source.getRoot().getDefaultScene()?.getExtras() ?? {})
  const kept = createKeptWriter(writer, context.source, context.inventory, reused)
  for (const chunk of chunksOf(items, bounds)) {
    const node = writer.group(scene, '', { chunk: { name: chunk.name, bounds: chunk.bounds } })
    for (const item of chunk.items) kept.add(node, item.kept)
    writeDraws(
      writer,
      node,
      chunk.parts.filter((part) => part.drawn === 'static'),
      reused,
    )
  }
  kept.finish()

  const markers = writer.group(scene, '', { markers: true })
  for (const { marker } of items) {
    if (!marker || kept.has(marker.node) || !marker.node.getName()) continue
    place(writer.group(markers, marker.node.getName()), marker.matrix).setExtras(marker.node.getExtras())
  }
  const nodes = writer.document.getRoot().listNodes()
  const draws = nodes.reduce((sum, node) => sum + (node.getMesh()?.listPrimitives().length ?? 0), 0)
  writeColliders(writer, items, reused, context.sharedLumps)
  return { ...(await writer.finish(context.images)), draws }
}

/** Writes what a zone is from afar. `outline` is the file that the skybox is captured from: it never ships. */
export async function writeBlockout(
  { store, source, images, paint }: FileContext,
  items: readonly Item[],
  bounds: Box,
): Promise<{ asset: AssetRef; outline: string; triangles: number } | null> {
  const writer = createModelWriter(store, bounds, source)
  const scene = writer.document.createScene()
  const materials = new Map<boolean, Material>()
  function materialFor(seeThrough: boolean): Material {
    const material = materials.get(seeThrough) ?? writer.document.createMaterial('blockout')
    materials.set(seeThrough, material)
    return material
      .setDoubleSided(true)
      .setAlphaMode(seeThrough ? 'BLEND' : 'OPAQUE')
      .setExtras({ [BAKED_KEY]: { shader: 'blockout' } satisfies BakedMaterial })
  }

  const outlines: Geometry[] = []
  const outline = (geometry: Geometry, solid: boolean): void => {
    const { values } = geometry.attributes.COLOR_0
    const COLOR_0 = { size: 4, values: solid ? values.map((value, i) => (i % 4 === 3 ? 1 : value)) : values }
    outlines.push({ ...geometry, attributes: { ...geometry.attributes, COLOR_0 } })
  }
  for (const chunk of chunksOf(items, bounds)) {
    const node = writer.group(scene, '', { chunk: { name: chunk.name, bounds: chunk.bounds } })
    if (isAuthored(chunk.name)) {
      const parts = chunk.parts.filter((part) => part.drawn === 'blockout' && triangleCount(part.geometry) > 0)
      writeDraws(writer, node, parts, new Map())
      if (parts.length > 0) outline(paintedSoup(parts, paint), false)
      continue
    }
    const { opaque, seeThrough } = generateBlockout(chunk.parts.filter(isCloseup), chunk.bounds, paint)
    for (const geometry of [opaque, seeThrough]) {
      if (!geometry) continue
      writer.addPlaced(node, geometry, materialFor(geometry === seeThrough))
      outline(geometry, geometry === opaque)
    }
  }
  if (outlines.length === 0) return null
  const all = joined(outlines)
  return {
    asset: await writer.finish(images),
    outline: store.put(serialize(all), 'outline'),
    triangles: triangleCount(all),
  }
}
