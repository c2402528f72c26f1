import { LinearFilter, NearestFilter, type Texture } from 'three'
import type { ImageOptions } from '../../decode/decode-image.ts'
import type { ImagePayload, ImageRef } from '../../decode/payload.ts'
import type { Reserve } from '../../streaming/detail/gpu-memory.ts'
import type { DetailHandle, DetailLevel } from '../../streaming/handles.ts'
import { createDisposeScope, type DisposeScope, disposeNow, withScope } from '../../tasks/dispose-scope.ts'
import type { Scheduler, Task, TaskOptions } from '../../tasks/scheduler.ts'
import { createSharedFiles } from '../../tasks/shared-resources.ts'
import { unlessAborted } from '../../tasks/unless-aborted.ts'
import type { LateBackend } from '../late-backend.ts'
import { type GpuTexture, type Sampler, samplerOf, TextureImage } from './texture-image.ts'
import { bytesOfImage, uploadTexture } from './upload-texture.ts'

/** A file of an image, or its preview in base64. */
type ImageSource = { file: string } | { preview: string }

export type FetchImage = (
  source: ImageSource,
  taskOptions: Omit<ImageOptions, 'ktx2'>,
  scope: DisposeScope,
) => Promise<ImagePayload>

export interface TextureStoreOptions {
  backend: LateBackend
  scheduler: Scheduler
  fetchImage: FetchImage
  reserve: Reserve
}

interface GpuImage {
  file: string
  shown: TextureImage
  target: DetailHandle | null
  restore(): Promise<void>
  scope: DisposeScope
}

const sideOf = ({ error }: Pick<DetailLevel, 'error'>): number => Math.round(1 / error)

/** WebGPU reads whatever mipmaps a texture has, and would blur one that is meant to stay sharp. */
function withoutUnreadMipmaps(pixels: ImagePayload, { minFilter }: Sampler): ImagePayload {
  const readsMipmaps = minFilter !== NearestFilter && minFilter !== LinearFilter
  return readsMipmaps ? pixels : { ...pixels, mipmaps: pixels.mipmaps.slice(0, 1) }
}

/** The images on the GPU. Textures with the same image, colour space and sampler share one copy. */
export class TextureStore {
  readonly #options: TextureStoreOptions
  readonly #live = new Set<GpuImage>()
  readonly #copies = createSharedFiles<GpuImage>((copy) => disposeNow(copy.scope))

  constructor(options: TextureStoreOptions) {
    this.#options = options
  }

  /** Fetches what `take` will need of an image, unless it is on the GPU already. */
  async prefetch(image: ImageRef, scope: DisposeScope): Promise<unknown> {
    return [...this.#live].some(({ file }) => file === image.file) || this.#fetchBase(image, scope)
  }

  /** Has a texture show its image: a small one in full, a large one as its preview. Returns what refines the latter. */
  async take(
    texture: Texture,
    image: ImageRef,
    scope: DisposeScope,
    priority: () => number,
  ): Promise<DetailHandle | null> {
    // A plugin has given it an image of its own.
    if (!(texture.image instanceof TextureImage)) return null
    const key = JSON.stringify([image.file, image.cutoff, texture.colorSpace, samplerOf(texture)])
    const copy = await this.#copies.take(key, scope, (signal) =>
      this.#createGpuImage(key, texture, image, { signal, priority }),
    )
    texture.image = copy.shown
    return copy.target
  }

  /** For each copy that a lost context has taken, a function that uploads it again. */
  restorers(): (() => Promise<void>)[] {
    return [...this.#live].map(({ restore }) => restore)
  }

  #fetchPixels(image: ImageRef, source: ImageSource, scope: DisposeScope, side = Infinity): Promise<ImagePayload> {
    const { isColour, isSeeThrough, cutoff, stacked, streamed } = image
    const needsMipmaps = image.needsMipmaps || streamed !== undefined
    const mostSide = Math.min(side, this.#options.backend.maxTextureSize)
    return this.#options.fetchImage(source, { isColour, isSeeThrough, cutoff, stacked, needsMipmaps, mostSide }, scope)
  }

  #fetchBase(image: ImageRef, scope: DisposeScope): Promise<ImagePayload> {
    return this.#fetchPixels(image, image.streamed ? { preview: image.streamed.preview } : { file: image.file }, scope)
  }

  /** The sizes that this GPU can hold. With no block format, KTX2 is unpacked to four times its size. */
  #levelsOf(key: string, { streamed }: ImageRef): DetailLevel[] {
    const { backend } = this.#options
    const hasBlocks = (): boolean => Object.values(backend.compressedFormats()).some(Boolean)
    const all = (streamed?.levels ?? []).map((level, i) => {
      const growth = level.file.endsWith('.ktx2') && !hasBlocks() ? 4 : 1
      return { ...level, key: `${key} ${i}`, memory: level.memory * growth }
    })
    return all.filter((level, i) => i === 0 || sideOf(level) <= backend.maxTextureSize)
  }

  *#reserveAndUpload(
    key: string,
    pixels: ImagePayload,
    colorSpace: Texture['colorSpace'],
    scope: DisposeScope,
  ): Task<GpuTexture> {
    yield* this.#options.reserve(key, bytesOfImage(pixels), scope)
    return yield* uploadTexture(this.#options.backend, pixels, colorSpace, scope)
  }

  async #createGpuImage(
    key: string,
    texture: Texture,
    image: ImageRef,
    taskOptions: Required<TaskOptions>,
  ): Promise<GpuImage> {
    const { scheduler } = this.#options
    const { colorSpace } = texture
    const { signal } = taskOptions
    const scope = createDisposeScope()
    const shown = new TextureImage()
    let sampler = samplerOf(texture)
    let base: GpuTexture | null = null
    let finer: GpuTexture | null = null

    function show(): void {
      const current = finer ?? base
      current?.setSampler(sampler)
      shown.show(current && !current.isLost ? current : null)
    }
    shown.onUpdate = (changed) => {
      sampler = samplerOf(changed)
      show()
    }

    const loadBase = (): Promise<void> =>
      withScope(async (pixelScope) => {
        const pixels = await unlessAborted(this.#fetchBase(image, pixelScope), signal)
        const upload = this.#reserveAndUpload(key, withoutUnreadMipmaps(pixels, sampler), colorSpace, scope)
        base = await scheduler.run(upload, taskOptions)
        show()
      })

    const levels = this.#levelsOf(key, image)
    const load: DetailHandle['load'] = (level, levelScope, levelOptions) =>
      withScope(async (pixelScope) => {
        // The last is asked for whole, since format 1 only guesses at its side.
        const side = level.error === image.streamed?.levels.at(-1)?.error ? Infinity : sideOf(level)
        const pixels = await unlessAborted(this.#fetchPixels(image, level, pixelScope, side), levelOptions.signal)
        const uploaded = await scheduler.run(
          uploadTexture(this.#options.backend, withoutUnreadMipmaps(pixels, sampler), colorSpace, levelScope),
          levelOptions,
        )
        return () => {
          finer = uploaded
          show()
        }
      })
    function showBase(): void {
      finer = null
      show()
    }

    const target = image.streamed
      ? { isImage: true, baseError: image.streamed.baseError, levels, load, showBase }
      : null
    function restore(): Promise<void> {
      show()
      return loadBase().catch((error: unknown) => {
        if (!signal.aborted) throw error
      })
    }
    const copy: GpuImage = { file: image.file, shown, target, restore, scope }
    scope.add(() => {
      this.#live.delete(copy)
      shown.show(null)
    })
    await loadBase().catch((error: unknown) => {
      disposeNow(scope)
      throw error
    })
    this.#live.add(copy)
    return copy
  }
}
