import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { digest } from '../src/bake/file-store.ts'
import { writeAtomically } from '../src/bake/write-file.ts'

/** An ordinary stream that is 5% smaller than zlib's best. That takes seconds, so it is kept for the next build. */
export async function compressTightly(bytes: Uint8Array, format: 'gzip' | 'zlib'): Promise<Buffer> {
  const path = join('node_modules/.cache/zopfli', `${digest(bytes)}.${format}`)
  if (!existsSync(path)) {
    const zopfli = await import('@gfx/zopfli')
    mkdirSync(dirname(path), { recursive: true })
    writeAtomically(path, await zopfli[`${format}Async`](bytes, { numiterations: 1 }))
  }
  return readFileSync(path)
}
