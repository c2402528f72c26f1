import {
  Box2,
  type CompressedPixelFormat,
  CompressedTexture,
  DataTexture,
  LinearFilter,
  Texture,
  type TextureDataType,
  Vector2,
  type WebGLRenderer,
} from 'three'
import type { ImagePayload, PackedTexture } from '../../decode/payload.ts'
import { applyProperties } from '../../decode/properties.ts'
import { createShared, type DisposeScope } from './dispose-scope.ts'
import type { Task } from './scheduler.ts'

/** An image that zones share. All textures made from `template` have its source, and so can share a GPU copy. */
export interface SharedImage {
  key: string
  payload: ImagePayload
  template: Texture
}

/** A strip of this size uploads in about a third of a millisecond. */
export const STRIP_BYTES = 512 * 1024

export function sharedImageOf(key: string, payload: ImagePayload): SharedImage {
  let template: Texture
  if ('bitmap' in payload) template = new Texture(payload.bitmap)
  else {
    const [{ data, width, height }] = payload.mipmaps
    template = payload.compressed
      ? new CompressedTexture(
          payload.mipmaps,
          width,
          height,
          payload.format as CompressedPixelFormat,
          payload.type as TextureDataType,
        )
      : Object.assign(new DataTexture(data, width, height), { mipmaps: payload.mipmaps })
  }
  template.flipY = false
  template.needsUpdate = true
  return { key, payload, template }
}

function textureOf({ template, payload }: SharedImage, { properties }: PackedTexture): Texture {
  // Cloning marks the source as changed, which would upload it again in one piece.
  const { version } = template.source
  const texture = template.clone()
  Object.assign(template.source, { version })
  const defaults = new Texture()
  applyProperties(Object.assign(texture, { minFilter: defaults.minFilter, magFilter: defaults.magFilter }), properties)
  if ('mipmaps' in payload) {
    texture.generateMipmaps = false
    if (payload.mipmaps.length === 1) texture.minFilter = LinearFilter
  }
  return texture
}

/** One copy of an image on the GPU. Whichever zone is being warmed carries its upload on. */
interface Upload {
  holder: Texture
  /** Rows of a bitmap, or levels of a compressed image, that are up. -1 before there is room for them. */
  done: number
}

export interface Textures {
  /** Makes a texture whose image is wholly on the GPU. */
  make(image: SharedImage, packed: PackedTexture, scope: DisposeScope): Task<Texture>
}

export function createTextures(renderer: WebGLRenderer): Textures {
  const uploads = createShared<Upload>(({ holder }) => holder.dispose())

  function* uploadBitmap(upload: Upload, bitmap: ImageBitmap): Task {
    const { holder } = upload
    const { width, height } = bitmap
    const rows = Math.max(1, Math.floor(STRIP_BYTES / (width * 4)))
    const strips = new Texture(bitmap)
    while (upload.done < height) {
      // The browser zeroes a whole texture when a part of it is first written. That write has the GPU to itself.
      const first = upload.done < 0
      yield { upload: (first ? height : rows) * width * 4 }
      if (upload.done >= height) return
      if (upload.done < 0) {
        holder.source.dataReady = false
        renderer.initTexture(holder)
        holder.source.dataReady = true
        upload.done = 0
      }
      const top = upload.done
      upload.done = Math.min(height, top + (first ? 1 : rows))
      holder.mipmapsAutoUpdate = upload.done === height
      renderer.copyTextureToTexture(
        strips,
        holder,
        new Box2(new Vector2(0, top), new Vector2(width, upload.done)),
        new Vector2(0, top),
      )
      holder.mipmapsAutoUpdate = true
    }
  }

  function* uploadWhole(upload: Upload, bytes: number): Task {
    if (upload.done >= 0) return
    yield { upload: bytes }
    renderer.initTexture(upload.holder)
    upload.done = Infinity
  }

  return {
    *make(image, packed, scope) {
      const texture = textureOf(image, packed)
      // three keeps one GPU copy of a source for each combination of these.
      const { wrapS, wrapT, magFilter, minFilter, generateMipmaps, colorSpace } = texture
      const key = [image.key, wrapS, wrapT, magFilter, minFilter, generateMipmaps, colorSpace].join()
      const upload = uploads.take(key, scope, () => ({ holder: textureOf(image, packed), done: -1 }))
      scope.own(() => texture.dispose())
      const { payload } = image
      if ('mipmaps' in payload)
        yield* uploadWhole(
          upload,
          payload.mipmaps.reduce((sum, { data }) => sum + data.byteLength, 0),
        )
      else {
        const { width, height } = payload.bitmap
        // three scales down an image that the GPU cannot take, but only when it uploads it whole.
        const whole =
          width * height * 4 <= STRIP_BYTES || Math.max(width, height) > renderer.capabilities.maxTextureSize
        yield* whole ? uploadWhole(upload, width * height * 4) : uploadBitmap(upload, payload.bitmap)
      }
      renderer.initTexture(texture)
      return texture
    },
  }
}
