import { type CompressedTexture, LoadingManager, RGBAFormat } from 'three'
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js'
import { type CompressedFormats, setCompressedFormats } from '../three/webgl/loaders.ts'
import type { ImagePayload } from './payload.ts'

/** What transcoding needs: the transcoder's URLs, and the formats that the page's GPU takes. */
export interface Ktx2Support {
  script: string
  wasm: string
  formats: CompressedFormats
}

/** The options are GLTFLoader's: glTF's texels are neither premultiplied nor colour-managed. */
export const decodeBitmap = async (blob: Blob): Promise<ImagePayload> => ({
  bitmap: await createImageBitmap(blob, { premultiplyAlpha: 'none', colorSpaceConversion: 'none' }),
})

let ktx2: KTX2Loader | null = null

export async function decodeKtx2(blob: Blob, { script, wasm, formats }: Ktx2Support): Promise<ImagePayload> {
  if (!ktx2) {
    ktx2 = new KTX2Loader(
      new LoadingManager().setURLModifier((url) => (url.endsWith('.wasm') ? wasm : script)),
    ).setWorkerLimit(1)
    setCompressedFormats(ktx2, formats)
  }
  const loader = ktx2
  await loader.init().catch((error: unknown) => {
    // The loader would remember the failure, and so fail every retry.
    ktx2 = null
    throw error
  })
  const bytes = await blob.arrayBuffer()
  const { mipmaps, format, type } = await new Promise<CompressedTexture>((resolve, reject) =>
    loader.parse(bytes, resolve, reject),
  )
  const levels = mipmaps as Extract<ImagePayload, { format: number }>['mipmaps']
  return { mipmaps: levels, format, type, compressed: (format as number) !== RGBAFormat }
}
