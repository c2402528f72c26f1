// An ImageBitmap cannot be uploaded in slices everywhere: Firefox copies all of it for each, and WebKit refuses one that
// a worker made. So the worker reads its texels out, and the page uploads plain rows.
import { hasAlpha, type Pixels } from '../format/mipmaps.ts'

/** iOS refuses a canvas of over 16 million pixels. */
const MOST_CANVAS_PIXELS = 2 ** 22

function readThroughCanvas(bitmap: ImageBitmap): Pixels {
  const { width, height } = bitmap
  const rows = Math.min(height, Math.floor(MOST_CANVAS_PIXELS / width))
  const pen = new OffscreenCanvas(width, rows).getContext('2d', {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D
  pen.globalCompositeOperation = 'copy'
  function rowsFrom(top: number): Uint8Array {
    pen.drawImage(bitmap, 0, -top)
    return new Uint8Array(pen.getImageData(0, 0, width, Math.min(rows, height - top)).data.buffer)
  }
  if (rows === height) return { data: rowsFrom(0), width, height }
  const data = new Uint8Array(width * height * 4)
  for (let top = 0; top < height; top += rows) data.set(rowsFrom(top), top * width * 4)
  return { data, width, height }
}

/** Keeps the colour under a low alpha, which a 2D canvas loses. Null where a worker has no WebGL, as before Safari 17. */
function readThroughWebGl(bitmap: ImageBitmap): Pixels | null {
  const { width, height } = bitmap
  const gl = new OffscreenCanvas(1, 1).getContext('webgl2')
  if (!gl) return null
  const texture = gl.createTexture()
  gl.bindTexture(gl.TEXTURE_2D, texture)
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE, bitmap)
  gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer())
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0)
  const data = new Uint8Array(width * height * 4)
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data)
  const hasWorked = gl.getError() === gl.NO_ERROR
  gl.getExtension('WEBGL_lose_context')?.loseContext()
  return hasWorked ? { data, width, height } : null
}

/** See `ImageEncoding.stacked`. */
function unstacked({ data, width, height }: Pixels): Pixels {
  const colour = data.slice(0, data.length / 2)
  for (let i = 0; i < colour.length; i += 4) colour[i + 3] = data[colour.length + i + 1]
  return { data: colour, width, height: height / 2 }
}

/** `inline` is for format 1, whose images have an ordinary alpha channel. */
export async function readPixels(blob: Blob, alpha: 'stacked' | 'inline' | null): Promise<Pixels> {
  // The options are GLTFLoader's: glTF's texels are neither premultiplied nor colour-managed.
  const bitmap = await createImageBitmap(blob, { premultiplyAlpha: 'none', colorSpaceConversion: 'none' })
  try {
    const pixels = readThroughCanvas(bitmap)
    if (alpha === 'stacked') return unstacked(pixels)
    return (alpha === 'inline' && hasAlpha(pixels) && readThroughWebGl(bitmap)) || pixels
  } finally {
    bitmap.close()
  }
}
