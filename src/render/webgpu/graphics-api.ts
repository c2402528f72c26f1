import type { Texture } from 'three'
import type { Pixels } from '../../format/mipmaps.ts'
import type { Fence } from '../gpu-queue.ts'
import type { RenderContext } from './insides.ts'

/** What three has no method for, on the API that a WebGPURenderer draws with. It lasts until its device is lost. */
export interface GraphicsApi {
  readonly maxTextureSize: number
  /** Resolves when the device is lost. */
  readonly lost: Promise<unknown>
  /** Resolves when, after that, another can be asked for. */
  readonly restorable: Promise<unknown>
  createFence(): Fence
  /** The API's own object. Here and below, three has allocated the texture. */
  handleOf(texture: Texture): unknown
  upload(texture: Texture, level: number, top: number, rows: Pixels): void
  /** Call when the texture's filters or wrapping have changed. */
  updateSampler(texture: Texture): void
  /** Runs a draw so that it fills no pixel. */
  drawOffScreen(context: RenderContext, draw: () => void): void
  dispose(): void
}
