// Images that only worlds in formats 1 and 2 hold.
import type { Pixels } from '../format/mipmaps.ts'
import type { Bytes } from './fetch-file.ts'

/** See `ImageEncoding.stacked`. */
export function unstacked({ data, width, height }: Pixels): Pixels {
  const colour = data.slice(0, data.length / 2)
  for (let i = 0; i < colour.length; i += 4) colour[i + 3] = data[colour.length + i + 1]
  return { data: colour, width, height: height / 2 }
}

/** For a file that the worker's decoders refuse, such as a CMYK JPEG or an animated WebP. Format 3 converts those. */
export async function decodeInBrowser(bytes: Bytes): Promise<Pixels> {
  const bitmap = await createImageBitmap(new Blob([bytes]), { colorSpaceConversion: 'none' })
  const { width, height } = bitmap
  const context = new OffscreenCanvas(width, height).getContext('2d') as OffscreenCanvasRenderingContext2D
  context.drawImage(bitmap, 0, 0)
  bitmap.close()
  return { data: new Uint8Array(context.getImageData(0, 0, width, height).data.buffer), width, height }
}
