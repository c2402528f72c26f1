// Writes surfaces and grounds as opaque JPEG, which the bake ships as it is.
import { mkdirSync } from 'node:fs'
import sharp from 'sharp'
import { GROUNDS } from './grounds.ts'
import { SURFACES } from './surfaces.ts'
import type { Painter } from './texel.ts'

export const SURFACES_FOLDER = 'zones/surfaces'
const GROUND_PIXELS = 1024

export const mapFileOf = (surface: string, map: 'colour' | 'normal'): string =>
  `${SURFACES_FOLDER}/${surface.toLowerCase()}-${map}.jpg`

function render(paint: Painter, side: number): { colours: Uint8ClampedArray; heights: Float32Array } {
  const colours = new Uint8ClampedArray(side * side * 3)
  const heights = new Float32Array(side * side)
  for (let i = 0; i < heights.length; i++) {
    const { r, g, b, height } = paint(((i % side) + 0.5) / side, (Math.floor(i / side) + 0.5) / side)
    colours[3 * i] = 255 * r
    colours[3 * i + 1] = 255 * g
    colours[3 * i + 2] = 255 * b
    heights[i] = height
  }
  return { colours, heights }
}

/** As glTF has them: red points right, and green up the image. */
function normalsOf(heights: Float32Array, side: number, metres: number): Uint8ClampedArray {
  const normals = new Uint8ClampedArray(heights.length * 3)
  const heightAt = (x: number, y: number): number => heights[((y + side) % side) * side + ((x + side) % side)]
  const out = (2 * metres) / side
  for (let i = 0; i < heights.length; i++) {
    const x = i % side
    const y = Math.floor(i / side)
    const right = heightAt(x - 1, y) - heightAt(x + 1, y)
    const up = heightAt(x, y + 1) - heightAt(x, y - 1)
    const scale = 127.5 / Math.sqrt(right * right + up * up + out * out)
    normals[3 * i] = 127.5 + right * scale
    normals[3 * i + 1] = 127.5 + up * scale
    normals[3 * i + 2] = 127.5 + out * scale
  }
  return normals
}

const save = (path: string, rgb: Uint8ClampedArray, side: number): Promise<unknown> =>
  sharp(rgb, { raw: { width: side, height: side, channels: 3 } })
    .jpeg({ quality: 82, chromaSubsampling: '4:4:4' })
    .toFile(path)

export async function writeSurfaces(): Promise<void> {
  mkdirSync(SURFACES_FOLDER, { recursive: true })
  for (const [name, { paint, pixels, metres }] of Object.entries(SURFACES)) {
    const { colours, heights } = render(paint, pixels)
    await save(mapFileOf(name, 'colour'), colours, pixels)
    await save(mapFileOf(name, 'normal'), normalsOf(heights, pixels, metres), pixels)
  }
}

export async function writeGrounds(folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true })
  for (const [name, { paint }] of Object.entries(GROUNDS))
    await save(`${folder}/${name}.jpg`, render(paint, GROUND_PIXELS).colours, GROUND_PIXELS)
}
