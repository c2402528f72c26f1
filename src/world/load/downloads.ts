import type { BufferGeometry } from 'three'
import {
  type CollidersPayload,
  type ImagePayload,
  type ImageRef,
  type ModelPayload,
  unbatch,
} from '../../decode/payload.ts'
import { type AssetRef, MODEL_EXTENSION } from '../../format/manifest.ts'
import type { FetchGeometries } from '../../render/cluster-store.ts'
import { buildGeometries } from '../../render/model/build-geometries.ts'
import type { FetchImage } from '../../render/textures/texture-store.ts'
import type { DisposeScope } from '../../tasks/dispose-scope.ts'
import type { Scheduler } from '../../tasks/scheduler.ts'
import { createSharedFiles } from '../../tasks/shared-resources.ts'
import { unlessAborted } from '../../tasks/unless-aborted.ts'
import type { DecodeWorkers } from './decode-workers.ts'

/** All that a model can be built with. */
export interface ModelFiles {
  payload: ModelPayload
  /** Null unless they were asked for. */
  colliders: CollidersPayload | null
  /** By file. */
  sharedGeometries: ReadonlyMap<string, BufferGeometry>
  /** By the file of the full size. */
  images: ReadonlyMap<string, ImageRef>
}

export interface ColliderFiles extends Pick<ModelFiles, 'sharedGeometries'> {
  colliders: CollidersPayload
}

export interface FetchOptions {
  /** Holds what the model is drawn from. */
  scope: DisposeScope
  /** Holds the colliders, which are needed only until they are built. Null leaves them out. */
  colliderScope: DisposeScope | null
  signal: AbortSignal
}

/** Gets files from the workers. Each is fetched once for all the scopes that take it at the same time. */
export interface Downloads {
  fetchModel(asset: AssetRef, options: FetchOptions): Promise<ModelFiles>
  /** A close-up's colliders, and nothing that only draws. */
  fetchColliders(asset: AssetRef, scope: DisposeScope, signal: AbortSignal): Promise<ColliderFiles>
  fetchGeometries: FetchGeometries
  fetchImage: FetchImage
  /** The bytes of a file that have come; Infinity once all have. */
  bytesReceived(file: string): number
}

/** The shared geometries that the index names, which therefore need not wait for their model. Format 1 does not say which are drawn. */
const drawnGeometryFilesOf = ({ shared }: AssetRef): string[] =>
  Object.keys(shared).filter((file) => file.endsWith(`.${MODEL_EXTENSION}`) && !shared[file].physicsOnly)

export function createDownloads(workers: DecodeWorkers, scheduler: Scheduler): Downloads {
  const models = createSharedFiles<ModelPayload>()
  const colliderFiles = createSharedFiles<CollidersPayload>()
  const images = createSharedFiles<ImagePayload>((image) => workers.discard(image))
  const geometries = createSharedFiles<BufferGeometry[]>((all) => {
    for (const geometry of all) geometry.dispose()
  })

  const fetchGeometries: Downloads['fetchGeometries'] = (file, scope, priority) =>
    geometries.take(file, scope, async (signal) => {
      const payload = await workers.model(file, signal)
      return (await scheduler.run(buildGeometries(payload, new Map()), { signal, priority })).geometries
    })

  async function fetchSharedGeometries(
    files: readonly string[],
    scope: DisposeScope,
  ): Promise<ModelFiles['sharedGeometries']> {
    const sharedGeometries = await Promise.all(files.map((sharedGeometry) => fetchGeometries(sharedGeometry, scope)))
    return new Map(files.map((sharedGeometry, i) => [sharedGeometry, sharedGeometries[i][0]]))
  }

  const takeModel = (file: string, scope: DisposeScope): Promise<ModelPayload> =>
    models.take(file, scope, (signal) => workers.model(file, signal))

  const takeColliders = (file: string, scope: DisposeScope): Promise<CollidersPayload> =>
    colliderFiles.take(file, scope, (signal) => workers.colliders(file, signal))

  async function fetchColliders({ file, colliders: own }: AssetRef, scope: DisposeScope): Promise<ColliderFiles> {
    const colliders = own ? await takeColliders(own, scope) : (await takeModel(file, scope)).colliders
    return { colliders, sharedGeometries: await fetchSharedGeometries(colliders.sharedGeometries, scope) }
  }

  async function fetchAll(asset: AssetRef, { scope, colliderScope }: FetchOptions): Promise<ModelFiles> {
    const [payload, ownColliders] = await Promise.all([
      takeModel(asset.file, scope),
      colliderScope && asset.colliders ? takeColliders(asset.colliders, colliderScope) : null,
      fetchSharedGeometries(drawnGeometryFilesOf(asset), scope),
    ])
    const colliders = colliderScope && (ownColliders ?? payload.colliders)
    const geometryFiles = [...new Set([...payload.sharedGeometries, ...(colliders?.sharedGeometries ?? [])])]
    return {
      payload,
      colliders,
      sharedGeometries: await fetchSharedGeometries(geometryFiles, scope),
      images: new Map([...unbatch(payload.images)].map((image) => [image.file, image])),
    }
  }

  return {
    fetchModel: (asset, options) => unlessAborted(fetchAll(asset, options), options.signal),
    fetchColliders: (asset, scope, signal) => unlessAborted(fetchColliders(asset, scope), signal),
    fetchGeometries,
    fetchImage: (source, options, scope) =>
      images.take(JSON.stringify([source, options]), scope, (signal) =>
        'file' in source
          ? workers.image(source.file, options, signal)
          : workers.preview(source.preview, options, signal),
      ),
    bytesReceived(file) {
      const isLoaded = [models, colliderFiles, geometries].some((files) => files.isLoaded(file))
      return isLoaded ? Infinity : workers.bytesReceived(file)
    },
  }
}
