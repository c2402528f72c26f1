import type { ImagePayload } from '../../decode/payload.ts'
import type { DisposeScope } from '../../tasks/dispose-scope.ts'
import type { Task } from '../../tasks/scheduler.ts'
import type { LateBackend } from '../late-backend.ts'
import type { GpuTexture } from './texture-image.ts'

/** A strip of this size uploads in about a third of a millisecond. */
const STRIP_BYTES = 512 * 1024

export const bytesOfImage = ({ mipmaps }: ImagePayload): number =>
  mipmaps.reduce((sum, { data }) => sum + data.byteLength, 0)

function* uploadMipmaps(texture: GpuTexture, { mipmaps, compression }: ImagePayload): Task {
  // A block format is stored in rows of blocks.
  const rowHeight = compression === null ? 1 : 4
  for (const [level, { data, width, height }] of mipmaps.entries()) {
    const rows = Math.ceil(height / rowHeight)
    const rowBytes = data.byteLength / rows
    const rowsInStrip = Math.max(1, Math.floor(STRIP_BYTES / rowBytes))
    for (let from = 0; from < rows; from += rowsInStrip) {
      const strip = data.subarray(from * rowBytes, (from + rowsInStrip) * rowBytes)
      // The browser zeroes a whole mipmap when a part of it is first written. That write has the GPU to itself.
      if (level === 0 || strip.byteLength > 4096) yield { upload: from === 0 ? data.byteLength : strip.byteLength }
      const top = from * rowHeight
      texture.upload(level, top, { data: strip, width, height: Math.min(height - top, rowsInStrip * rowHeight) })
    }
  }
}

/** Uploads an image in strips, and again if the context is lost meanwhile. `scope` is given the texture. */
export function* uploadTexture(
  backend: LateBackend,
  image: ImagePayload,
  colorSpace: string,
  scope: DisposeScope,
): Task<GpuTexture> {
  // The sizes alone, so that the texture does not keep the texels alive.
  const mipmaps = image.mipmaps.map(({ width, height }) => ({ width, height }))
  for (;;) {
    if (backend.isLost) yield { until: () => !backend.isLost }
    const texture = backend.createTexture({ mipmaps, compression: image.compression, colorSpace })
    scope.add(texture.dispose)
    yield* uploadMipmaps(texture, image)
    if (!texture.isLost) return texture
  }
}
