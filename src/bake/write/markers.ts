import type { Scene } from '@gltf-transform/core'
import { setTransform } from '../mesh/transform.ts'
import type { Placeable } from '../zone/placeables.ts'
import type { KeptWriter } from './kept.ts'
import type { ModelWriter } from './model-writer.ts'

/** Leaves an empty for each named static object, unless it is already there as the ancestor of a kept one. */
export function writeMarkers(
  writer: ModelWriter,
  scene: Scene,
  placeables: readonly Placeable[],
  kept: KeptWriter,
): void {
  const parent = writer.group(scene, '', { markers: true })
  for (const { marker } of placeables) {
    if (!marker || kept.has(marker.node) || !marker.node.getName()) continue
    setTransform(writer.group(parent, marker.node.getName()), marker.matrix).setExtras(marker.node.getExtras())
  }
}
