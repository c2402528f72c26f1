// MozJPEG, libwebp and libavif, as Squoosh builds them.
import createAvif from '@jsquash/avif/codec/dec/avif_dec.js'
import createJpeg from '@jsquash/jpeg/codec/dec/mozjpeg_dec.js'
import createWebp from '@jsquash/webp/codec/dec/webp_dec.js'
import { decompress } from '../format/compression.ts'
import type { ImageFormat } from '../format/image-file.ts'
import type { Pixels } from '../format/mipmaps.ts'
import { bytesOfBase64 } from './base64.ts'
import type { Bytes } from './fetch-file.ts'

export type WasmFormat = Exclude<ImageFormat, 'png'>

/** Decodes an image as it is stored, with no turning. Null if the decoder refuses it. `wasm` is read once for a format. */
export type WasmDecoder = (bytes: Bytes, format: WasmFormat, wasm: string) => Promise<Pixels | null>

type Decode = (bytes: Bytes) => ImageData | null

/** An instance's memory never shrinks, so one that has decoded more texels than this is dropped. */
const MOST_TEXELS_KEPT = 2048 ** 2

async function instantiate(format: WasmFormat, module: WebAssembly.Module): Promise<Decode> {
  const options = {
    instantiateWasm(imports: WebAssembly.Imports, onInstance: (instance: WebAssembly.Instance) => void) {
      const instance = new WebAssembly.Instance(module, imports)
      onInstance(instance)
      return instance.exports
    },
    // They warn of harmless flaws, such as padding in a JPEG.
    printErr() {},
  }
  if (format === 'webp') return (await createWebp(options)).decode
  if (format === 'jpg') {
    const { decode } = await createJpeg(options)
    return (bytes) => decode(bytes, false)
  }
  const { decode } = await createAvif(options)
  return (bytes) => decode(bytes, 8)
}

/** MozJPEG refuses a file by throwing, and the others with null. */
function tryToDecode(decode: Decode, bytes: Bytes): Pixels | null {
  try {
    const image = decode(bytes)
    return image && { data: new Uint8Array(image.data.buffer), width: image.width, height: image.height }
  } catch {
    return null
  }
}

export function createWasmDecoder(): WasmDecoder {
  const modules = new Map<WasmFormat, Promise<WebAssembly.Module>>()
  const idle = new Map<WasmFormat, Decode>()
  return async (bytes, format, wasm) => {
    const module = modules.get(format) ?? decompress(bytesOfBase64(wasm)).then((binary) => WebAssembly.compile(binary))
    modules.set(format, module)
    const compiled = await module
    const decode = idle.get(format) ?? (await instantiate(format, compiled))
    const pixels = tryToDecode(decode, bytes)
    if (pixels && pixels.width * pixels.height <= MOST_TEXELS_KEPT) idle.set(format, decode)
    else idle.delete(format)
    return pixels
  }
}
