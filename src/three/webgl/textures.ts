import { Box2, type CompressedTexture, type DataTexture, Texture, Vector2, type WebGLRenderer } from 'three'

/** Like `clone`, which marks the source as changed, and so would have three upload it again in one piece. */
export function cloneTexture(texture: Texture): Texture {
  const { version } = texture.source
  const copy = texture.clone()
  Reflect.set(texture.source, 'version', version)
  return copy
}

/**
 * Gives `texture` the image of `other`, and keeps its own settings. It stays the same object, so the change reaches
 * every material and uniform that has it, even where a plain image gives way to a compressed one.
 */
export function setImageFrom(texture: Texture, other: Texture): void {
  // three finds the GPU's copy by the source, so it must let go of the old one before the source changes.
  texture.dispose()
  Object.setPrototypeOf(texture, Object.getPrototypeOf(other))
  Reflect.set(texture, 'isCompressedTexture', (other as CompressedTexture).isCompressedTexture)
  Reflect.set(texture, 'isDataTexture', (other as DataTexture).isDataTexture)
  texture.source = other.source
  texture.mipmaps = other.mipmaps
  texture.format = other.format
  texture.type = other.type
  texture.unpackAlignment = other.unpackAlignment
}

/** three keeps one GPU copy of a source for each combination of these settings. */
export function gpuCopyKeyOf(texture: Texture): string {
  const { wrapS, wrapT, magFilter, minFilter, anisotropy, generateMipmaps, premultiplyAlpha, flipY, colorSpace } =
    texture
  return [wrapS, wrapT, magFilter, minFilter, anisotropy, generateMipmaps, premultiplyAlpha, flipY, colorSpace].join()
}

export function allocateTexture(renderer: WebGLRenderer, texture: Texture): void {
  texture.source.dataReady = false
  renderer.initTexture(texture)
  texture.source.dataReady = true
}

export function uploadRows(renderer: WebGLRenderer, texture: Texture, from: number, to: number): void {
  const bitmap = texture.image as ImageBitmap
  const rows = new Box2(new Vector2(0, from), new Vector2(bitmap.width, to))
  const { generateMipmaps } = texture
  // three would make the mipmaps after every copy.
  texture.generateMipmaps = generateMipmaps && to === bitmap.height
  // From a texture that the renderer has never seen, three copies on the CPU's side.
  renderer.copyTextureToTexture(new Texture(bitmap), texture, rows, rows.min)
  texture.generateMipmaps = generateMipmaps
}
