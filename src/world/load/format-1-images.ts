import type { ImageRef } from '../../decode/payload.ts'
import type { Level } from '../../format/detail.ts'
import type { AssetRef } from '../../format/manifest.ts'
import type { Box } from '../../format/space.ts'

const PREVIEW_SIDE = 64
/** Format 1 does not say how large a texture is on its surfaces. This many metres has it sharp wherever it is drawn. */
const SCALE = 64

/** Makes a large image of format 1 streamable. Its smaller sizes are made from its one file, which is taken to be square. */
export function withSizes(image: ImageRef, { shared }: AssetRef, bounds: Box): ImageRef {
  const { file, preview } = image
  if (!preview) return image
  const { bytes, memory } = shared[file]
  const isKtx2 = file.endsWith('.ktx2')
  const side = Math.ceil(Math.sqrt((memory * 3) / (isKtx2 ? 4 : 16)))
  const levelAt = (share: number): Level => ({
    file,
    bytes,
    memory: Math.ceil(memory * share ** 2),
    error: 1 / (side * share),
  })
  const levels = (isKtx2 ? [1] : [1 / 4, 1 / 2, 1]).map(levelAt)
  const patches = [{ box: bounds, area: SCALE ** 2, scale: SCALE }]
  return { ...image, streamed: { preview, baseError: 1 / PREVIEW_SIDE, levels, patches } }
}
