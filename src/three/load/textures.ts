import {
  type CompressedPixelFormat,
  CompressedTexture,
  DataTexture,
  LinearFilter,
  Texture,
  type TextureDataType,
} from 'three'
import type { ImagePayload, PackedTexture } from '../../decode/payload.ts'
import { applyProperties } from '../../decode/properties.ts'
import type { Gpu } from '../webgl/gpu.ts'
import { cloneTexture, gpuCopyKeyOf, setImageFrom } from '../webgl/textures.ts'
import type { DisposeScope } from './dispose-scope.ts'
import type { Task } from './scheduler.ts'
import { createSharedValues } from './shared-resources.ts'

/** An image that zones share. All textures that show it have the source of `template`, and so can share a GPU copy. */
export interface SharedImage {
  key: string
  payload: ImagePayload
  template: Texture
}

/** A strip of this size uploads in about a third of a millisecond. */
const STRIP_BYTES = 512 * 1024

function createTemplate(payload: ImagePayload): Texture {
  if ('bitmap' in payload) return new Texture(payload.bitmap)
  const { mipmaps, format, type } = payload
  const [{ data, width, height }] = mipmaps
  if (payload.compressed) {
    return new CompressedTexture(mipmaps, width, height, format as CompressedPixelFormat, type as TextureDataType)
  }
  const texture = new DataTexture(data, width, height)
  texture.mipmaps = mipmaps
  return texture
}

export function createSharedImage(key: string, payload: ImagePayload): SharedImage {
  const template = createTemplate(payload)
  template.flipY = false
  template.needsUpdate = true
  return { key, payload, template }
}

function setImage(texture: Texture, { template }: SharedImage): void {
  if (texture.source !== template.source) setImageFrom(texture, template)
  // An image that brings its own mipmaps has no others.
  if (template.mipmaps.length > 0) texture.generateMipmaps = false
  if (template.mipmaps.length === 1) texture.minFilter = LinearFilter
}

/** A texture that is not yet on the GPU. */
export function createTexture(image: SharedImage, { properties }: PackedTexture, scope: DisposeScope): Texture {
  const texture = cloneTexture(image.template)
  // `properties` are the differences from a plain texture, whose filters are not those of a DataTexture.
  const { minFilter, magFilter } = new Texture()
  applyProperties(texture, { minFilter, magFilter, ...properties })
  setImage(texture, image)
  scope.add(() => texture.dispose())
  return texture
}

/** One copy of an image on the GPU. Whichever zone is being warmed carries its upload on. */
interface GpuCopy {
  /** Keeps the copy alive, and is what the rows are written to. */
  texture: Texture
  /** Null until there is room for them. Infinity after an upload in one step. */
  rowsUploaded: number | null
}

/** Uploads an image with a texture's settings, in slices, and only then has the texture show it. */
export type TextureUploader = (texture: Texture, image: SharedImage, scope: DisposeScope) => Task

export function createTextureUploader(gpu: Gpu): TextureUploader {
  const copies = createSharedValues<GpuCopy>(({ texture }) => texture.dispose())

  function* uploadInStrips(copy: GpuCopy, { width, height }: ImageBitmap): Task {
    const rowsInStrip = Math.max(1, Math.floor(STRIP_BYTES / (width * 4)))
    while ((copy.rowsUploaded ?? 0) < height) {
      // The browser zeroes a whole texture when a part of it is first written. That write has the GPU to itself.
      const isFirst = copy.rowsUploaded === null
      yield { upload: (isFirst ? height : rowsInStrip) * width * 4 }
      // Another zone may have gone on with it meanwhile.
      if (copy.rowsUploaded === height) return
      if (copy.rowsUploaded === null) gpu.allocateTexture(copy.texture)
      const from = copy.rowsUploaded ?? 0
      copy.rowsUploaded = Math.min(height, from + (isFirst ? 1 : rowsInStrip))
      gpu.uploadRows(copy.texture, from, copy.rowsUploaded)
    }
  }

  function* uploadWhole(copy: GpuCopy, bytes: number): Task {
    if (copy.rowsUploaded !== null) return
    yield { upload: bytes }
    gpu.uploadTexture(copy.texture)
    copy.rowsUploaded = Infinity
  }

  function upload(copy: GpuCopy, payload: ImagePayload): Task {
    if ('mipmaps' in payload)
      return uploadWhole(
        copy,
        payload.mipmaps.reduce((sum, { data }) => sum + data.byteLength, 0),
      )
    const { width, height } = payload.bitmap
    const bytes = width * height * 4
    // three scales down an image that the GPU cannot take, but only when it uploads it whole.
    const isTooLarge = Math.max(width, height) > gpu.maxTextureSize
    return bytes <= STRIP_BYTES || isTooLarge ? uploadWhole(copy, bytes) : uploadInStrips(copy, payload.bitmap)
  }

  return function* (texture, image, scope) {
    const wanted = cloneTexture(texture)
    setImage(wanted, image)
    const key = `${image.key} ${gpuCopyKeyOf(wanted)}`
    yield* upload(
      copies.take(key, scope, () => ({ texture: wanted, rowsUploaded: null })),
      image.payload,
    )
    setImage(texture, image)
    gpu.uploadTexture(texture)
  }
}
