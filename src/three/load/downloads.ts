import type { BufferGeometry } from 'three'
import type { CollidersPayload, ImageRef, ModelPayload } from '../../decode/payload.ts'
import type { AssetRef } from '../../format/manifest.ts'
import { buildGeometries } from './build-geometries.ts'
import { closeImage, type DecodeWorkers } from './decode-workers.ts'
import type { DisposeScope } from './dispose-scope.ts'
import type { Scheduler } from './scheduler.ts'
import { createSharedFiles } from './shared-resources.ts'
import { createSharedImage, type SharedImage } from './textures.ts'

/** By the file of the full image. */
export type Images = ReadonlyMap<string, SharedImage>

/** All that a model can be built and warmed with. */
export interface ModelFiles {
  payload: ModelPayload
  /** Null in a world with no physics. */
  colliders: CollidersPayload | null
  /** By file. */
  pieces: ReadonlyMap<string, BufferGeometry>
  /** The small images, and previews of the large ones that have not come. */
  images: Images
  /** The first try at all the images in full. It began beside the rest. */
  fullImages: Promise<Images>
}

/** Gets an asset's files from the workers. Images and pieces are fetched once for all the scopes that take them. */
export interface Downloads {
  fetchModel(asset: AssetRef, scope: DisposeScope, signal: AbortSignal): Promise<ModelFiles>
  fetchFullImages(files: readonly string[], scope: DisposeScope): Promise<Images>
  /** The bytes of a file that have come; Infinity once all have. */
  bytesReceived(file: string): number
}

async function mapOf<Value>(files: readonly string[], values: Promise<Value>[]): Promise<Map<string, Value>> {
  const loaded = await Promise.all(values)
  return new Map(files.map((file, i) => [file, loaded[i]]))
}

/** Rejects when `signal` aborts. A shared download goes on for its other takers, so it would not by itself. */
export const rejectOnAbort = (signal: AbortSignal): Promise<never> =>
  new Promise((_, reject) => {
    signal.throwIfAborted()
    signal.addEventListener('abort', () => reject(signal.reason))
  })

export function createDownloads(workers: DecodeWorkers, scheduler: Scheduler, withColliders: boolean): Downloads {
  const images = createSharedFiles<SharedImage>(({ payload }) => closeImage(payload))
  const pieces = createSharedFiles<BufferGeometry>((geometry) => geometry.dispose())

  const takePiece = (file: string, scope: DisposeScope): Promise<BufferGeometry> =>
    pieces.take(file, scope, async (signal) => {
      const payload = await workers.model(file, signal)
      const { geometries } = await scheduler.run(buildGeometries(payload, new Map()), { signal })
      return geometries[0]
    })

  const takeImage = (file: string, scope: DisposeScope): Promise<SharedImage> =>
    images.take(file, scope, async (signal) => createSharedImage(file, await workers.image(file, signal)))

  function takeImageOrPreview({ file, preview }: ImageRef, scope: DisposeScope): Promise<SharedImage> {
    if (!preview || images.isLoaded(file)) return takeImage(file, scope)
    const key = `preview of ${file}`
    return images.take(key, scope, async (signal) => createSharedImage(key, await workers.preview(preview, signal)))
  }

  const fetchFullImages: Downloads['fetchFullImages'] = (files, scope) =>
    mapOf(
      files,
      files.map((file) => takeImage(file, scope)),
    )

  async function fetchModel(asset: AssetRef, scope: DisposeScope, signal: AbortSignal): Promise<ModelFiles> {
    const [payload, ownColliders] = await Promise.all([
      workers.model(asset.file, signal),
      withColliders && asset.colliders ? workers.colliders(asset.colliders, signal) : null,
    ])
    const colliders = withColliders ? (ownColliders ?? payload.colliders) : null
    const pieceFiles = [...new Set([...payload.pieces, ...(colliders?.pieces ?? [])])]
    const imageFiles = payload.images.map(({ file }) => file)
    const needed = Promise.all([
      mapOf(
        pieceFiles,
        pieceFiles.map((file) => takePiece(file, scope)),
      ),
      mapOf(
        imageFiles,
        payload.images.map((image) => takeImageOrPreview(image, scope)),
      ),
    ])
    const fullImages = fetchFullImages(imageFiles, scope)
    // Its failure is met by whoever awaits it, and nobody does if this load ends first.
    fullImages.catch(() => {})
    const [loadedPieces, firstImages] = await Promise.race([needed, rejectOnAbort(signal)])
    return { payload, colliders, pieces: loadedPieces, images: firstImages, fullImages }
  }

  return {
    fetchModel,
    fetchFullImages,
    bytesReceived: (file) => (images.isLoaded(file) || pieces.isLoaded(file) ? Infinity : workers.bytesReceived(file)),
  }
}
