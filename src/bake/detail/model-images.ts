import type { Document } from '@gltf-transform/core'
import { type ModelDetail, type ModelImage, refinablesOf, type SurfacePatch } from '../../format/detail.ts'
import type { Box } from '../../format/space.ts'
import { groupBy } from '../group-by.ts'
import type { StoredImage } from '../image/store-images.ts'
import { textureUsesOf } from '../image/texture-uses.ts'
import { imageFilesOf } from '../write/store-model.ts'
import { groundOf } from '../zone/grounds.ts'
import type { MeshInstance } from '../zone/mesh-instance.ts'
import { fewerPatches, patchesOf } from './patches.ts'

const PATCHES = 12

/** The files of all levels of a model's clusters and images. */
export const filesOfDetail = (detail: ModelDetail): string[] =>
  refinablesOf(detail).flatMap(({ levels }) => levels.map(({ file }) => file))

/** Where each image is seen, by its file. Scales are in metres for one repeat of the image. */
function patchesByImage(instances: readonly MeshInstance[], bounds: Box): Map<string, SurfacePatch[]> {
  const byImage = new Map<string, SurfacePatch[]>()
  function add(file: string, patches: readonly SurfacePatch[], factor: number): void {
    const scaled = patches.map((patch) => ({ ...patch, scale: patch.scale * factor }))
    byImage.set(file, [...(byImage.get(file) ?? []), ...scaled])
  }
  for (const [material, all] of groupBy(instances, (instance) => instance.material)) {
    function patchesFor(semantic?: string): SurfacePatch[] {
      const still = patchesOf(
        all.filter(({ drawn }) => drawn !== 'kept'),
        bounds,
        semantic,
      )
      // A kept object may be moved anywhere in its zone.
      const kept = patchesOf(
        all.filter(({ drawn }) => drawn === 'kept'),
        bounds,
        semantic,
      )
      return [...still, ...fewerPatches(kept, 1).map((patch) => ({ ...patch, box: bounds }))]
    }
    for (const [semantic, uses] of groupBy(textureUsesOf(material), (use) => use.semantic)) {
      const patches = patchesFor(semantic)
      for (const { texture, repeat } of uses) add(texture.getURI(), patches, 1 / (repeat || 1))
    }
    const ground = groundOf(material)
    const patches = ground ? patchesFor() : []
    for (const { file } of ground?.layers ?? []) add(file, patches, ground?.tile ?? 1)
  }
  return byImage
}

/** The images of a baked model that draws `instances`, each with what streaming must know of it. */
export function modelImagesOf(
  document: Document,
  instances: readonly MeshInstance[],
  bounds: Box,
  images: ReadonlyMap<string, StoredImage>,
): ModelImage[] {
  const files = [...new Set(imageFilesOf(document))]
  const isAnyStreamed = files.some((file) => images.get(file)?.preview)
  const byImage = patchesByImage(isAnyStreamed ? instances : [], bounds)
  return files.map((file) => {
    const { encoding, preview, levels, width, height } = images.get(file) as StoredImage
    if (!preview) return { file, ...encoding }
    // Texels are taken to be square, so the longer side covers more than the mean of the two.
    const stretch = Math.max(width, height) / Math.sqrt(width * height)
    const found = (byImage.get(file) ?? []).map((patch) => ({ ...patch, scale: patch.scale * stretch }))
    const patches = fewerPatches(found, PATCHES)
    return { file, ...encoding, streamed: { preview: preview.base64, baseError: preview.error, levels, patches } }
  })
}
