import {
  ClampToEdgeWrapping,
  type CompressedPixelFormat,
  LinearFilter,
  LinearMipmapLinearFilter,
  LinearMipmapNearestFilter,
  MirroredRepeatWrapping,
  NearestFilter,
  NearestMipmapLinearFilter,
  NearestMipmapNearestFilter,
  RepeatWrapping,
  SRGBColorSpace,
  Texture,
  type WebGLRenderer,
  WebGLUtils,
} from 'three'
import type { CompressedFormats } from '../../decode/payload.ts'
import type { Pixels } from '../../format/mipmaps.ts'
import { type BlockFormat, compressedFormatsAmong } from '../textures/compressed-formats.ts'
import { type GpuTexture, type Sampler, TextureImage, type TextureLayout } from '../textures/texture-image.ts'

/** To three it is an ExternalTexture, unless an app gives it an image of its own. A clone follows the same image. */
export class StreamedTexture extends Texture {
  constructor() {
    super(new TextureImage())
    this.flipY = false
  }

  get isExternalTexture(): boolean {
    return this.image instanceof TextureImage
  }

  get sourceTexture(): WebGLTexture | null {
    return ((this.image as TextureImage).texture as WebGlTexture | null)?.handle ?? null
  }

  override set needsUpdate(value: boolean) {
    super.needsUpdate = value
    if (value && this.image instanceof TextureImage) this.image.onUpdate(this)
  }
}

type WebGlTexture = GpuTexture & { readonly handle: WebGLTexture }

const GL_NAMES = {
  [RepeatWrapping]: 'REPEAT',
  [ClampToEdgeWrapping]: 'CLAMP_TO_EDGE',
  [MirroredRepeatWrapping]: 'MIRRORED_REPEAT',
  [NearestFilter]: 'NEAREST',
  [NearestMipmapNearestFilter]: 'NEAREST_MIPMAP_NEAREST',
  [NearestMipmapLinearFilter]: 'NEAREST_MIPMAP_LINEAR',
  [LinearFilter]: 'LINEAR',
  [LinearMipmapNearestFilter]: 'LINEAR_MIPMAP_NEAREST',
  [LinearMipmapLinearFilter]: 'LINEAR_MIPMAP_LINEAR',
} as const

function internalFormatOf(renderer: WebGLRenderer, { compression, colorSpace }: TextureLayout): number {
  const gl = renderer.getContext() as WebGL2RenderingContext
  if (compression === null) return colorSpace === SRGBColorSpace ? gl.SRGB8_ALPHA8 : gl.RGBA8
  return new WebGLUtils(gl, renderer.extensions).convert(compression as CompressedPixelFormat, colorSpace) as number
}

/** Allocates a texture. `life.isLost` says whether its context has been lost since, and `life.end` hears of its dispose. */
export function createGpuTexture(
  renderer: WebGLRenderer,
  layout: TextureLayout,
  life: { isLost(): boolean; end(): void },
): WebGlTexture {
  const gl = renderer.getContext() as WebGL2RenderingContext
  const handle = gl.createTexture()
  const format = internalFormatOf(renderer, layout)
  const [{ width, height }] = layout.mipmaps
  // Through three's state, or it would skip a later bind that it takes for needless.
  function whileBound(act: () => void): void {
    if (life.isLost()) return
    renderer.state.unbindTexture()
    renderer.state.bindTexture(gl.TEXTURE_2D, handle)
    act()
    renderer.state.unbindTexture()
  }
  function uploadRgba(level: number, top: number, rows: Pixels): void {
    const { state } = renderer
    state.pixelStorei(gl.UNPACK_FLIP_Y_WEBGL, false)
    state.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, false)
    state.pixelStorei(gl.UNPACK_ALIGNMENT, 4)
    gl.texSubImage2D(gl.TEXTURE_2D, level, 0, top, rows.width, rows.height, gl.RGBA, gl.UNSIGNED_BYTE, rows.data)
  }
  function applySampler({ wrapS, wrapT, magFilter, minFilter, anisotropy }: Sampler): void {
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl[GL_NAMES[wrapS]])
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl[GL_NAMES[wrapT]])
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl[GL_NAMES[magFilter]])
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl[GL_NAMES[minFilter]])
    const most = renderer.capabilities.getMaxAnisotropy()
    if (!(most > 1)) return
    const extension = renderer.extensions.get('EXT_texture_filter_anisotropic') as EXT_texture_filter_anisotropic
    gl.texParameterf(gl.TEXTURE_2D, extension.TEXTURE_MAX_ANISOTROPY_EXT, Math.max(1, Math.min(anisotropy, most)))
  }

  whileBound(() => gl.texStorage2D(gl.TEXTURE_2D, layout.mipmaps.length, format, width, height))
  return {
    handle,
    width,
    height,
    get isLost() {
      return life.isLost()
    },
    upload: (level, top, rows) =>
      whileBound(() => {
        if (layout.compression === null) uploadRgba(level, top, rows)
        else gl.compressedTexSubImage2D(gl.TEXTURE_2D, level, 0, top, rows.width, rows.height, format, rows.data)
      }),
    setSampler: (sampler) => whileBound(() => applySampler(sampler)),
    dispose() {
      if (!life.isLost()) gl.deleteTexture(handle)
      life.end()
    },
  }
}

const EXTENSIONS: Record<BlockFormat, string[]> = {
  astc: ['WEBGL_compressed_texture_astc'],
  etc1: ['WEBGL_compressed_texture_etc1'],
  etc2: ['WEBGL_compressed_texture_etc'],
  dxt: ['WEBGL_compressed_texture_s3tc', 'WEBGL_compressed_texture_s3tc_srgb'],
  bptc: ['EXT_texture_compression_bptc'],
  pvrtc: ['WEBGL_compressed_texture_pvrtc'],
}

export const compressedFormatsOf = ({ extensions }: WebGLRenderer): CompressedFormats =>
  compressedFormatsAmong((format) => EXTENSIONS[format].every((name) => extensions.has(name)))
