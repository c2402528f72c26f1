import type { BufferGeometry, Texture } from 'three'
import type { Job } from '../core/life-cycle.ts'
import { backOff } from '../core/retry.ts'
import type { ModelPayload } from '../decode/payload.ts'
import { closeImage, type Decoders } from './decoders.ts'
import { buildGeometries } from './geometries.ts'
import { buildModel, type Model } from './model.ts'
import { createOwner, createSharedFiles, type Owner } from './ownership.ts'
import type { Scheduler, Terms, Work } from './scheduler.ts'
import { type SharedImage, sharedImageOf, type Textures } from './textures.ts'
import type { WarmUp } from './warm-up.ts'

export interface AssetLoaderOptions {
  decoders: Decoders
  scheduler: Scheduler
  textures: Textures
  warmUp: WarmUp
}

/** Other work that must be done before an asset is ready, run beside the warm-up: building colliders. */
export type Extra = (payload: ModelPayload, pieces: ReadonlyMap<string, BufferGeometry>) => Work

export interface AssetLoader {
  /** Coarse textures are still being replaced by sharp ones. */
  readonly sharpening: boolean
  /** Resolves with a model that is ready to draw. `owner` holds all that it took, whether it resolves or not. */
  load(job: Job, owner: Owner, extra?: Extra): Promise<Model>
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

export function createAssetLoader({ decoders, scheduler, textures, warmUp }: AssetLoaderOptions): AssetLoader {
  const images = createSharedFiles<SharedImage>(({ payload }) => closeImage(payload))
  const pieces = createSharedFiles<BufferGeometry>((geometry) => geometry.dispose())
  let sharpening = 0

  const takePiece = (file: string, owner: Owner): Promise<BufferGeometry> =>
    pieces.take(file, owner, async (signal) => {
      const { geometries } = await scheduler.run(buildGeometries(await decoders.model(file, signal), new Map()), {
        signal,
        priority: () => 0,
      })
      return geometries[0]
    })
  const takeImage = (file: string, owner: Owner): Promise<SharedImage> =>
    images.take(file, owner, async (signal) => sharedImageOf(file, await decoders.image(file, signal)))
  const takePreview = (file: string, preview: string, owner: Owner): Promise<SharedImage> =>
    images.take(`preview ${file}`, owner, async (signal) =>
      sharedImageOf(`preview ${file}`, await decoders.preview(preview, signal)),
    )

  const imageFetcher = (list: ModelPayload['images'], owner: Owner) => (): Promise<Images> =>
    mapOf(
      list.map(({ file }) => file),
      (file) => takeImage(file, owner),
    )

  /** Every image; or, once somebody is waiting in the zone, the previews of the large ones that have not come. */
  async function firstImages(list: ModelPayload['images'], job: Job, owner: Owner): Promise<Images> {
    const all = await Promise.race([imageFetcher(list, owner)(), job.urgent])
    if (all) return all
    return mapOf(
      list.map(({ file }) => file),
      (file, i) => {
        const { preview } = list[i]
        return preview && !images.has(file) ? takePreview(file, preview, owner) : takeImage(file, owner)
      },
    )
  }

  /** Puts a texture in each of the model's slots. One that the app has since replaced is left alone. */
  function* dress({ slots }: Model, from: Images, owner: Owner, earlier: Set<Texture> | null): Work<Set<Texture>> {
    const made = new Map<string, Texture>()
    for (const { material, name, texture: packed } of slots) {
      const key = JSON.stringify(packed)
      const texture = made.get(key) ?? (yield* textures.make(from.get(packed.file) as SharedImage, packed, owner))
      made.set(key, texture)
      if (!earlier || earlier.has(Reflect.get(material, name))) Reflect.set(material, name, texture)
      yield
    }
    return new Set(made.values())
  }

  /** Swaps previews for their images. It tries until it works, since the zone is in use meanwhile. */
  async function sharpen(
    model: Model,
    fetchAll: () => Promise<Images>,
    owner: Owner,
    coarse: Set<Texture>,
  ): Promise<void> {
    const life = new AbortController()
    const { signal } = life
    const sharp = createOwner()
    owner.own(() => {
      life.abort()
      void scheduler.run(sharp.release(), { priority: () => 0 })
    })
    for (let failures = 1; !signal.aborted; failures++) {
      sharpening++
      const done = await fetchAll()
        .then((all) => scheduler.run(dress(model, all, sharp, coarse), { signal, priority: () => SHARPEN_PRIORITY }))
        .catch(() => null)
      sharpening--
      if (done) return
      await new Promise((resolve) => setTimeout(resolve, backOff(failures) * 1000))
    }
  }

  return {
    get sharpening() {
      return sharpening > 0
    },
    async load(job, owner, extra) {
      const { signal } = job
      const terms: Terms = { signal, priority: () => job.want.priority }
      const payload = await decoders.model(job.want.asset.file, signal)
      const fetchAll = imageFetcher(payload.images, owner)
      const [shapes, first] = await Promise.race([
        aborted(signal),
        Promise.all([mapOf(payload.pieces, (file) => takePiece(file, owner)), firstImages(payload.images, job, owner)]),
      ])
      job.warming()

      function* prepare(): Work<[Model, Set<Texture>]> {
        const model = yield* buildModel(payload, shapes, owner)
        const dressed = yield* dress(model, first, owner, null)
        yield* warmUp.warm(model, owner)
        return [model, dressed]
      }
      const running = [scheduler.run(prepare(), terms), extra && scheduler.run(extra(payload, shapes), terms)] as const
      // Neither may still be running when the caller releases what they took.
      await Promise.allSettled(running)
      const [[model, dressed]] = await Promise.all(running)
      if ([...first].some(([file, image]) => image.key !== file)) void sharpen(model, fetchAll, owner, dressed)
      return model
    },
  }
}
