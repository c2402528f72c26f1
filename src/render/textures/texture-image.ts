// Seamwalk owns its textures on the GPU, and three only binds them. So no decoded copy need be kept for three's sake,
// and a change of size is one assignment.
import type { Texture } from 'three'
import type { Pixels } from '../../format/mipmaps.ts'

export type Sampler = Pick<Texture, 'wrapS' | 'wrapT' | 'magFilter' | 'minFilter' | 'anisotropy'>

export const samplerOf = ({ wrapS, wrapT, magFilter, minFilter, anisotropy }: Sampler): Sampler => ({
  wrapS,
  wrapT,
  magFilter,
  minFilter,
  anisotropy,
})

export interface TextureLayout {
  mipmaps: readonly Omit<Pixels, 'data'>[]
  /** three's constant for a block format, or null for RGBA. */
  compression: number | null
  colorSpace: string
}

export interface GpuTexture {
  readonly width: number
  readonly height: number
  /** The GPU context was lost, and this texture with it. */
  readonly isLost: boolean
  /** Uploads rows of one mipmap. For a block format, `top` is a multiple of 4. */
  upload(level: number, top: number, rows: Pixels): void
  setSampler(sampler: Sampler): void
  dispose(): void
}

/** The `image` of a streamed map: whichever size is on the GPU now. */
export class TextureImage {
  width = 1
  height = 1
  texture: GpuTexture | null = null
  /** Hears that an app has set `needsUpdate` on a map that shows it. */
  onUpdate: (map: Texture) => void = () => {}
  /** They hear when its texture is replaced. */
  readonly listeners = new Set<() => void>()

  show(texture: GpuTexture | null): void {
    if (texture === this.texture) return
    this.texture = texture
    this.width = texture?.width ?? 1
    this.height = texture?.height ?? 1
    for (const listener of [...this.listeners]) listener()
  }
}
