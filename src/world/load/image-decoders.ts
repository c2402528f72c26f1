// The WebAssembly that the worker decodes JPEG, WebP and AVIF with. Each is a module that the page imports when the
// first such image is wanted. Every bundler handles that, also one that cannot find a worker or an asset by its URL.
import type { ImageFormat } from '../../format/image-file.ts'
import { retryUrlOf } from '../../format/urls.ts'

type DecoderModule = { default: string }

const DECODERS: Partial<Record<string, () => Promise<DecoderModule>>> = {
  jpg: () => import('../../decode/wasm/jpeg-decoder.ts'),
  webp: () => import('../../decode/wasm/webp-decoder.ts'),
  avif: () => import('../../decode/wasm/avif-decoder.ts'),
}

/** Formats 1 and 2 have WebP previews, which begin with "RIFF". */
export const formatOfPreview = (base64: string): ImageFormat => (base64.startsWith('UklGR') ? 'webp' : 'png')

/** Older Chrome never fetches a module again that has failed once. Its error has the URL, which only the bundler knew. */
async function importUnderNewUrl(error: Error): Promise<DecoderModule> {
  const url = /dynamically imported module: (http\S+)$/.exec(error.message)?.[1]
  if (!url) throw error
  return import(/* @vite-ignore */ /* webpackIgnore: true */ retryUrlOf(url, Math.random()))
}

/** The decoder for a file extension, if it needs one. See `ImageOptions.wasm`. */
export async function loadDecoder(extension: string): Promise<string | undefined> {
  try {
    return (await DECODERS[extension]?.().catch(importUnderNewUrl))?.default
  } catch (cause) {
    throw new Error(`Could not fetch the decoder of .${extension} images: ${(cause as Error).message}`, { cause })
  }
}
