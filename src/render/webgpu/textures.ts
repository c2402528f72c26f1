import { type CompressedPixelFormat, CompressedTexture, DataTexture, Texture } from 'three'
import type { WebGPURenderer } from 'three/webgpu'
import type { CompressedFormats } from '../../decode/payload.ts'
import { compressedFormatsAmong } from '../textures/compressed-formats.ts'
import { type GpuTexture, TextureImage, type TextureLayout } from '../textures/texture-image.ts'
import type { RendererDevice } from './device.ts'

type TextureWithHandle = GpuTexture & { readonly handle: unknown }

/**
 * To three it is an ExternalTexture, unless an app gives it an image of its own. A clone follows the same image. three
 * keeps the texture that it first found there, so it is told of a disposal whenever that is replaced.
 */
export class StreamedMap extends Texture {
  /** The API's texture for an image that has none yet. */
  #blank: (() => unknown) | undefined
  /** The image whose texture three has taken. */
  #bound: TextureImage | null = null

  constructor(blank?: () => unknown) {
    super(new TextureImage())
    this.#blank = blank
    this.flipY = false
  }

  get isExternalTexture(): boolean {
    return this.image instanceof TextureImage
  }

  /** three reads this once, as it takes the texture. */
  get sourceTexture(): unknown {
    this.#bound = this.image as TextureImage
    this.#bound.listeners.add(this.#unbind)
    const texture = this.#bound.texture as TextureWithHandle | null
    return texture && !texture.isLost ? texture.handle : this.#blank?.()
  }

  override get image(): unknown {
    return super.image
  }

  override set image(image: unknown) {
    // Its clones get the new image too.
    for (const unbind of [...(this.#bound?.listeners ?? [])]) unbind()
    super.image = image
  }

  override set needsUpdate(value: boolean) {
    this.#unbind()
    super.needsUpdate = value
    if (value && this.image instanceof TextureImage) this.image.onUpdate(this)
  }

  override copy(source: this): this {
    this.#blank = source.#blank ?? this.#blank
    return super.copy(source)
  }

  override dispose(): void {
    this.#bound?.listeners.delete(this.#unbind)
    this.#bound = null
    super.dispose()
  }

  readonly #unbind = (): void => {
    if (this.#bound) this.dispose()
  }
}

/** A texture of three's own, which has a size and no texels. */
function emptyTextureOf({ mipmaps, compression, colorSpace }: TextureLayout): Texture {
  const [{ width, height }] = mipmaps
  const texture =
    compression === null
      ? new DataTexture(null, width, height)
      : new CompressedTexture([], width, height, compression as CompressedPixelFormat)
  texture.source.dataReady = false
  return Object.assign(texture, { mipmaps, colorSpace, needsUpdate: true })
}

/** Has three allocate a texture, and uploads nothing. */
export function createGpuTexture(
  renderer: WebGPURenderer,
  device: RendererDevice,
  layout: TextureLayout,
): TextureWithHandle {
  const { api, losses } = device
  const isLost = (): boolean => device.losses !== losses
  const texture = emptyTextureOf(layout)
  renderer.initTexture(texture)
  return {
    handle: api.handleOf(texture),
    ...layout.mipmaps[0],
    get isLost() {
      return isLost()
    },
    upload(level, top, rows) {
      if (!isLost()) api.upload(texture, level, top, rows)
    },
    setSampler(sampler) {
      if (!isLost()) api.updateSampler(Object.assign(texture, sampler))
    },
    dispose: () => texture.dispose(),
  }
}

const FEATURES = { astc: 'astc', etc1: 'etc1', etc2: 'etc2', dxt: 's3tc', bptc: 'bc', pvrtc: 'pvrtc' }

export const compressedFormatsOf = (renderer: WebGPURenderer): CompressedFormats =>
  compressedFormatsAmong((format) => renderer.hasFeature(`texture-compression-${FEATURES[format]}`))
