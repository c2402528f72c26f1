import type { BufferGeometry, Texture } from 'three'
import type { ModelPayload } from '../../decode/payload.ts'
import type { Job } from '../../streaming/life-cycle.ts'
import type { Retrier } from '../../streaming/retry.ts'
import { buildGeometries } from './build-geometries.ts'
import { buildModel, type Model } from './build-model.ts'
import { closeImage, type Decoders } from './decode-workers.ts'
import { createDisposeScope, createSharedFiles, type DisposeScope } from './dispose-scope.ts'
import type { Scheduler, Task, TaskOptions } from './scheduler.ts'
import { type SharedImage, sharedImageOf, type Textures } from './textures.ts'
import type { WarmUp } from './warm-up.ts'

export interface AssetLoaderOptions {
  decoders: Decoders
  scheduler: Scheduler
  textures: Textures
  warmUp: WarmUp
  retrier: Retrier
  /** Hears of sharp textures that do not come. Their zone is in use meanwhile, so its load has not failed. */
  onFailure(zone: string, error: Error, failures: number): void
}

/** Other work that must be done before an asset is ready, run beside the warm-up: building colliders. */
export type Extra = (payload: ModelPayload, pieces: ReadonlyMap<string, BufferGeometry>) => Task

export interface AssetLoader {
  /** Coarse textures are still being replaced by sharp ones. */
  readonly sharpening: boolean
  /** The bytes of a file that have come; Infinity once all have. */
  received(file: string): number
  /** Resolves with a model that is ready to draw. `owner` holds all that it took, whether it resolves or not. */
  load(job: Job, scope: DisposeScope, extra?: Extra): Promise<Model>
}

type Images = ReadonlyMap<string, SharedImage>

/** Sharpening comes after every occupied zone and blockout, and before the neighbours. */
const SHARPEN_PRIORITY = 2.5e9

const mapOf = async <Value>(
  files: string[],
  load: (file: string, i: number) => Promise<Value>,
): Promise<Map<string, Value>> =>
  new Map(await Promise.all(files.map(async (file, i) => [file, await load(file, i)] as const)))

/** Rejects when `signal` aborts. A shared download goes on for its other takers, so it would not by itself. */
const aborted = (signal: AbortSignal): Promise<never> =>
  new Promise((_, reject) => {
    signal.throwIfAborted()
    signal.addEventListener('abort', () => reject(signal.reason))
  })

export function createAssetLoader({
  decoders,
  scheduler,
  textures,
  warmUp,
  retrier,
  onFailure,
}: AssetLoaderOptions): AssetLoader {
  const images = createSharedFiles<SharedImage>(({ payload }) => closeImage(payload))
  const pieces = createSharedFiles<BufferGeometry>((geometry) => geometry.dispose())
  let sharpening = 0

  const takePiece = (file: string, scope: DisposeScope): Promise<BufferGeometry> =>
    pieces.take(file, scope, async (signal) => {
      const { geometries } = await scheduler.run(buildGeometries(await decoders.model(file, signal), new Map()), {
        signal,
        priority: () => 0,
      })
      return geometries[0]
    })
  const takeImage = (file: string, scope: DisposeScope): Promise<SharedImage> =>
    images.take(file, scope, async (signal) => sharedImageOf(file, await decoders.image(file, signal)))
  const takePreview = (file: string, preview: string, scope: DisposeScope): Promise<SharedImage> =>
    images.take(`preview ${file}`, scope, async (signal) =>
      sharedImageOf(`preview ${file}`, await decoders.preview(preview, signal)),
    )

  const imageFetcher = (list: ModelPayload['images'], scope: DisposeScope) => (): Promise<Images> =>
    mapOf(
      list.map(({ file }) => file),
      (file) => takeImage(file, scope),
    )

  /** The small images, and the previews of the large ones that have not come: enough to warm a model with. */
  const firstImages = (list: ModelPayload['images'], scope: DisposeScope): Promise<Images> =>
    mapOf(
      list.map(({ file }) => file),
      (file, i) => {
        const { preview } = list[i]
        return preview && !images.has(file) ? takePreview(file, preview, scope) : takeImage(file, scope)
      },
    )

  /** Puts a texture in each of the model's slots. One that the app has since replaced is left alone. */
  function* dress(
    { slots }: Model,
    from: Images,
    scope: DisposeScope,
    earlier: Set<Texture> | null,
  ): Task<Set<Texture>> {
    const made = new Map<string, Texture>()
    for (const { material, name, texture: packed } of slots) {
      const key = JSON.stringify(packed)
      const texture = made.get(key) ?? (yield* textures.make(from.get(packed.file) as SharedImage, packed, scope))
      made.set(key, texture)
      if (!earlier || earlier.has(Reflect.get(material, name))) Reflect.set(material, name, texture)
      yield
    }
    return new Set(made.values())
  }

  /** Swaps previews for their images. It tries until it works, since the zone is in use meanwhile. */
  async function sharpen(
    job: Job,
    model: Model,
    fetchAll: () => Promise<Images>,
    scope: DisposeScope,
    coarse: Set<Texture>,
  ): Promise<void> {
    const life = new AbortController()
    const { signal } = life
    const sharp = createDisposeScope()
    scope.own(() => {
      life.abort()
      void scheduler.run(sharp.release(), { priority: () => 0 })
    })
    async function attempt(): Promise<void> {
      sharpening++
      try {
        signal.throwIfAborted()
        await scheduler.run(dress(model, await fetchAll(), sharp, coarse), {
          signal,
          priority: () => Math.max(SHARPEN_PRIORITY, job.request.priority),
        })
      } catch (error) {
        if (!signal.aborted) throw error
      } finally {
        sharpening--
      }
    }
    await retrier.persist(attempt, (error, failures) => onFailure(job.request.id, error, failures))
  }

  return {
    get sharpening() {
      return sharpening > 0
    },
    received: (file) => (images.has(file) || pieces.has(file) ? Infinity : decoders.received(file)),
    async load(job, scope, extra) {
      const { signal } = job
      const terms: TaskOptions = { signal, priority: () => job.request.priority }
      const payload = await decoders.model(job.request.asset.file, signal)
      const fetchAll = imageFetcher(payload.images, scope)
      const coarse = Promise.all([
        mapOf(payload.pieces, (file) => takePiece(file, scope)),
        firstImages(payload.images, scope),
      ])
      // All else is done while the large images come, so that a player who gets there first waits for nothing.
      const sharp = fetchAll()
      Promise.all([coarse, Promise.race([sharp, job.urgent])]).then(job.warming, () => {})
      const [shapes, first] = await Promise.race([aborted(signal), coarse])

      function* prepare(): Task<[Model, Set<Texture>]> {
        const model = yield* buildModel(payload, shapes, scope)
        const dressed = yield* dress(model, first, scope, null)
        yield* warmUp.warm(model, scope)
        return [model, dressed]
      }
      const running = [scheduler.run(prepare(), terms), extra && scheduler.run(extra(payload, shapes), terms)] as const
      // Neither may still be running when the caller releases what they took.
      await Promise.allSettled(running)
      const [[model, dressed]] = await Promise.all(running)
      if ([...first].every(([file, image]) => image.key === file)) return model
      const sharpened = sharpen(job, model, fetchAll, scope, dressed)
      await Promise.race([aborted(signal), job.urgent, sharp.then(() => sharpened)])

      return model
    },
  }
}
