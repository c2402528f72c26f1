import type { Color } from 'three'

/**
 * A geometry may have this attribute, of four normalized bytes for each vertex or instance. It takes the place of its
 * material's base colour, as `rgb² × (1 + 255 × a)`. Where `a` is 1, as it is with no such attribute, it changes nothing.
 */
export const TINT_ATTRIBUTE = 'seamwalkTint'

/** The square root keeps dark colours apart, and the factor allows those brighter than white. */
export function encodeTint(colour: Color | null): number[] {
  if (!colour) return [255, 255, 255, 255]
  const factor = Math.min(254, Math.ceil(Math.max(1, ...colour)))
  const byteOf = (value: number): number => Math.round(255 * Math.sqrt(Math.min(1, Math.max(0, value / factor))))
  return [...[...colour].map(byteOf), factor - 1]
}
