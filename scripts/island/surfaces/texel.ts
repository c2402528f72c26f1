import { MathUtils } from 'three'

/** A point of a surface: its colour in sRGB, from 0 to 1, and its height in metres. */
export interface Texel {
  r: number
  g: number
  b: number
  height: number
}

/** `v` runs down the image. */
export type Painter = (u: number, v: number) => Texel

/** A colour given as 0xRRGGBB, times `shade`. */
export const texel = (colour: number, shade: number, height = 0): Texel => ({
  r: ((colour >> 16) / 255) * shade,
  g: (((colour >> 8) & 255) / 255) * shade,
  b: ((colour & 255) / 255) * shade,
  height,
})

export const mix = (from: Texel, to: Texel, share: number): Texel => ({
  r: MathUtils.lerp(from.r, to.r, share),
  g: MathUtils.lerp(from.g, to.g, share),
  b: MathUtils.lerp(from.b, to.b, share),
  height: MathUtils.lerp(from.height, to.height, share),
})

export const pick = <Item>(items: Item[], roll: number): Item => items[Math.floor(roll * items.length)]
