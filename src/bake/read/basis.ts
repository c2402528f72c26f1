import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname } from 'node:path'
import { compileFunction } from 'node:vm'
import type { Pixels } from '../../format/mipmaps.ts'

interface Ktx2File {
  isValid(): boolean
  getLevels(): number
  getWidth(): number
  getHeight(): number
  startTranscoding(): boolean
  getImageTranscodedSizeInBytes(level: number, layer: number, face: number, format: number): number
  transcodeImage(out: Uint8Array, ...args: number[]): number
  close(): void
  delete(): void
}

interface Basis {
  initializeBasis(): void
  KTX2File: new (bytes: Uint8Array) => Ktx2File
}

const require = createRequire(import.meta.url)
const RGBA32 = 13

/** The Basis transcoder that ships with three. A world with KTX2 textures takes a copy, and so needs no other host. */
export const transcoderPath = (extension: 'js' | 'wasm'): string =>
  require.resolve(`three/examples/jsm/libs/basis/basis_transcoder.${extension}`)

let loading: Promise<Basis> | undefined

async function loadBasis(): Promise<Basis> {
  const script = transcoderPath('js')
  // It is a plain script in a package of ES modules, so Node will neither import nor require it.
  const run = compileFunction(`${readFileSync(script, 'utf8')};return BASIS`, ['require', '__dirname', '__filename'])
  const basis: Basis = await run(require, dirname(script), script)({ wasmBinary: readFileSync(transcoderPath('wasm')) })
  basis.initializeBasis()
  return basis
}

/** The RGBA pixels of the largest mip level that is at most `size` wide, or else of the smallest. */
export async function decodeKtx2(bytes: Uint8Array, size: number): Promise<Pixels> {
  loading ??= loadBasis()
  const file = new (await loading).KTX2File(bytes)
  try {
    if (!file.isValid() || !file.startTranscoding()) throw new Error('not a Basis Universal KTX2 image')
    const wanted = Math.ceil(Math.log2(Math.max(file.getWidth(), file.getHeight()) / size))
    const level = Math.max(0, Math.min(file.getLevels() - 1, wanted))
    const data = new Uint8Array(file.getImageTranscodedSizeInBytes(level, 0, 0, RGBA32))
    if (!file.transcodeImage(data, level, 0, 0, RGBA32, 0, -1, -1)) throw new Error('its data is damaged')
    return { data, width: Math.max(1, file.getWidth() >> level), height: Math.max(1, file.getHeight() >> level) }
  } finally {
    file.close()
    file.delete()
  }
}
