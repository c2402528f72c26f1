// The WebAssembly that the worker decodes JPEG, WebP and AVIF with. Each is a module that the page imports when the
// first such image is wanted. Every bundler handles that, also one that cannot find a worker or an asset by its URL.
import { importUnderNewUrl } from '../../decode/import-again.ts'
import type { ImageFormat } from '../../format/image-file.ts'

type DecoderModule = { default: string }

const DECODERS: Partial<Record<string, () => Promise<DecoderModule>>> = {
  jpg: () => import('../../decode/wasm/jpeg-decoder.ts'),
  webp: () => import('../../decode/wasm/webp-decoder.ts'),
  avif: () => import('../../decode/wasm/avif-decoder.ts'),
}

/** Formats 1 and 2 have WebP previews, which begin with "RIFF". */
export const formatOfPreview = (base64: string): ImageFormat => (base64.startsWith('UklGR') ? 'webp' : 'png')

/** The decoder for a file extension, if it needs one. See `ImageOptions.wasm`. */
export async function loadDecoder(extension: string): Promise<string | undefined> {
  try {
    return (await DECODERS[extension]?.().catch(importUnderNewUrl<DecoderModule>))?.default
  } catch (cause) {
    throw new Error(`Could not fetch the decoder of .${extension} images: ${(cause as Error).message}`, { cause })
  }
}
