// How finely each kind of mesh is stored. Every bit of a coordinate is about 2% of a download.
import type { Material } from '@gltf-transform/core'
import { type Box, boxOfPoints, extentOf } from '../../format/space.ts'
import { textureUsesOf } from '../image/texture-uses.ts'
import { type Geometry, totalAreaOf } from '../mesh/geometry.ts'
import type { Precision } from './draco.ts'

/** What is known of a mesh that is in its place. */
export interface MeshUse {
  /** The material that it will be drawn with. */
  material: Material | null
  /** Metres by which it is off already, as a reduced level or a blockout is. */
  error?: number
  /** The step of its positions, for a mesh that need not meet one of another kind. */
  step?: number
}

/** World positions snap to this many metres at most, so that the borders of two zones snap alike. */
const COARSEST_STEP = 2 ** -10
/** `mapped` is an eighth of a texel at 2048 px. A set that no texture reads is kept for an app's shader. */
const UV_STEP = { finest: 2 ** -16, mapped: 2 ** -14, unmapped: 2 ** -12, coarsest: 2 ** -8 }
const NORMAL_BITS = { exact: 9, reduced: 7 }

export const powerOfTwoBelow = (value: number): number => 2 ** Math.floor(Math.log2(Math.max(value, 1e-14)))

const stepFor = (bounds: Box): number => powerOfTwoBelow(extentOf(bounds) / 2 ** 16)

/** For a mesh in its own coordinates. It may be drawn with several materials, and in other zones with unknown ones. */
export const ownPrecisionOf = ({ attributes }: Geometry): Precision => ({
  position: stepFor(boxOfPoints(attributes.POSITION.values)),
  uv: () => UV_STEP.finest,
  normalBits: NORMAL_BITS.exact,
})

/** Positions have the same step at every level of a zone, or two levels would meet with a crack. */
export function worldPrecisionOf(
  geometry: Geometry,
  zoneBounds: Box,
  { material, error = 0, step }: MeshUse,
): Precision {
  const uses = textureUsesOf(material)
  function uv(semantic: string): number {
    const repeats = uses.filter((use) => use.semantic === semantic).map(({ repeat }) => repeat)
    if (repeats.length === 0) return error > 0 ? UV_STEP.coarsest : UV_STEP.unmapped
    if (Math.max(...repeats) > 1) return UV_STEP.finest
    const unitsInAMetre = error > 0 ? Math.sqrt(totalAreaOf(geometry, semantic) / totalAreaOf(geometry)) || 0 : 0
    return Math.min(UV_STEP.coarsest, Math.max(UV_STEP.mapped, powerOfTwoBelow((error * unitsInAMetre) / 4)))
  }
  const position = step ?? Math.min(COARSEST_STEP, stepFor(zoneBounds))
  return { position, uv, normalBits: error > 0 ? NORMAL_BITS.reduced : NORMAL_BITS.exact }
}
