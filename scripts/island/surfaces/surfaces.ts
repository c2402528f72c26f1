// What buildings are made of. Most are painted nearly white, and take their colour from the shape that they are on.
import { MathUtils } from 'three'
import { hash } from '../../art/nature.ts'
import { cells, courses, mottle, waves } from './patterns.ts'
import { mix, type Painter, pick, texel } from './texel.ts'

const { smoothstep } = MathUtils

export interface Surface {
  /** The side of the square that its maps cover. */
  metres: number
  pixels: number
  roughness: number
  paint: Painter
  /** Whether its `u` follows the length of each face, as the grain of wood does. Otherwise `u` is level. */
  hasGrain?: boolean
}

const STONES = [0xffffff, 0xfff2dc, 0xf2f1f4, 0xffeada, 0xf7f3e4]

const masonry: Painter = (u, v) => {
  const stone = courses(u + 0.005 * waves(u, v, 30), v + 0.012 * waves(u, v, 9) + 0.004 * waves(u, v, 41), 7, 12, 0.018)
  const rough = mottle(u, v, 26)
  const bulge = smoothstep(stone.toEdge, 0.001, 0.013)
  const tilt = (stone.hue - 0.5) * stone.x + (stone.tone - 0.5) * stone.y
  const shade = (0.8 + 0.2 * stone.tone + 0.12 * rough - 0.9 * stone.y) * (0.88 + 0.12 * bulge)
  const face = texel(pick(STONES, stone.hue), shade, bulge * (0.03 + 0.022 * rough + 0.3 * tilt))
  return mix(texel(0xa59884, 1 + 0.2 * rough), face, smoothstep(stone.toEdge, 0.0015, 0.0035))
}

const paving: Painter = (u, v) => {
  const stone = cells(u + 0.004 * waves(u, v, 37), v + 0.004 * waves(u, v, 43), 15)
  const rough = mottle(u, v, 34)
  const bulge = smoothstep(stone.toEdge, 0.0005, 0.009)
  const shade = (0.85 + 0.15 * stone.tone + 0.1 * rough) * (0.9 + 0.1 * bulge)
  const face = texel(
    pick(STONES, stone.hue),
    shade,
    bulge * (0.022 + 0.012 * rough + 0.4 * (stone.hue - 0.5) * stone.x),
  )
  const joint = mix(texel(0xb3a388, 1), texel(0x8fae62, 1), smoothstep(mottle(u, v, 4), 0, 0.15))
  return mix(joint, face, smoothstep(stone.toEdge, 0.001, 0.0026))
}

/** From about -0.5 to 0.5: growth rings along `u`, which swirl around knots. */
function grain(u: number, v: number): number {
  const knot = cells(u, v, 4)
  const nearKnot = Math.exp(-((knot.x / 0.03) ** 2) - (knot.y / 0.012) ** 2)
  const ring = v * 70 + 3.5 * waves(u, v, 3, 14) + 0.6 * waves(u, v, 9, 40) + 2.5 * nearKnot
  const line = smoothstep(Math.abs(ring - Math.round(ring)), 0, 0.3) - 0.7
  return 0.45 * line + 0.5 * waves(u, v, 7, 230) + 0.4 * waves(u, v, 2, 26) - 0.8 * nearKnot ** 2
}

const timber: Painter = (u, v) => {
  const figure = grain(u, v)
  const split = smoothstep(waves(u, v, 4, 120), 0.4, 0.47)
  return texel(0xfffaf2, 0.93 + 0.2 * figure - 0.3 * split, 0.003 * figure - 0.005 * split)
}

const planks: Painter = (u, v) => {
  const board = courses(u, v, 2, 12, 0.001)
  const figure = grain(u + board.tone, v + board.hue)
  const inside = smoothstep(board.toEdge, 0.0005, 0.003)
  const fromRail = ((u * 4) % 1) / 4 - 0.125
  const nail = 1 - smoothstep(Math.sqrt(fromRail ** 2 + (Math.abs(board.y) - 0.022) ** 2), 0.002, 0.0032)
  const shade = (0.85 + 0.15 * board.tone + 0.18 * figure) * (0.45 + 0.55 * inside) * (1 - 0.5 * nail)
  return texel(board.hue > 0.5 ? 0xfff6e6 : 0xfffdfa, shade, 0.008 * inside + 0.002 * figure + 0.002 * nail)
}

const plaster: Painter = (u, v) => {
  const stroke = cells(u + 0.04 * waves(u, v, 11), v + 0.04 * waves(u, v, 13), 12)
  const trowelled =
    (stroke.x * (stroke.tone - 0.5) + stroke.y * (stroke.hue - 0.5)) * smoothstep(stroke.toEdge, 0, 0.006)
  const rough = mottle(u, v, 36)
  const coat = texel(0xffffff, 0.97 + 0.07 * mottle(u, v, 5) + 0.03 * rough, 0.015 + 0.35 * trowelled + 0.005 * rough)
  const fallen = smoothstep(mottle(u, v, 4) + 0.08 * rough, 0.235, 0.25)
  if (fallen === 0) return coat
  const brick = courses(u, v, 15, 40, 0.003)
  const inside = smoothstep(brick.toEdge, 0.001, 0.003)
  return mix(coat, mix(texel(0xd9cdbd, 1), texel(0xe0a184, 0.88 + 0.15 * brick.tone, 0.008), inside), fallen)
}

const TILES_ACROSS = 12

/** A point on the tile of a row, in tiles from the middle of its top edge. */
function tileIn(row: number, u: number, v: number): { x: number; y: number; roll: number; toEnd: number } {
  const along = u * TILES_ACROSS + (row & 1) / 2
  const roll = hash(Math.floor(along) % TILES_ACROSS, (row + TILES_ACROSS) % TILES_ACROSS)
  const x = along - Math.floor(along) - 0.5
  const y = v * TILES_ACROSS - row
  return { x, y, roll, toEnd: 0.98 + 0.5 * Math.sqrt(1 - 3.9 * x * x) + 0.08 * roll - y }
}

/** Rows of round-ended tiles, each of which lies over the next one down. */
const tiles: Painter = (u, v) => {
  const row = Math.floor(v * TILES_ACROSS)
  const upper = tileIn(row - 1, u, v)
  const tile = upper.toEnd > 0 ? upper : tileIn(row, u, v)
  const shadow = upper.toEnd > 0 ? 1 : 0.6 + 0.4 * smoothstep(-upper.toEnd, 0, 0.22)
  const inside = smoothstep(0.5 - Math.abs(tile.x), 0, 0.05)
  const lip = 1 - smoothstep(tile.toEnd, 0, 0.09)
  const rough = mottle(u, v, 24)
  const shade = (0.8 + 0.19 * tile.roll + 0.1 * rough + 0.06 * lip) * shadow * (0.65 + 0.35 * inside)
  const height = 0.02 * tile.y - 0.04 * tile.x ** 2 + 0.006 * inside - 0.008 * lip + 0.003 * rough
  return texel(pick([0xffffff, 0xfff0e0, 0xf4f4ff], (tile.roll * 37) % 1), shade, height)
}

const thatch: Painter = (u, v) => {
  const straws = waves(u, v, 210, 9) + 0.6 * waves(u, v, 60, 6)
  const down = (v * 6 + 1 + 0.2 * straws + 0.25 * waves(u, v, 7, 6)) % 1
  return texel(0xfffaf0, (0.95 + 0.2 * straws) * (0.72 + 0.28 * smoothstep(down, 0, 0.4)), 0.04 * down + 0.01 * straws)
}

/** Weathered blocks, with cracks, pits and lichen. */
const limestone: Painter = (u, v) => {
  const rough = mottle(u, v, 22)
  const block = courses(u, v, 3, 6, 0.008)
  const inside = smoothstep(block.toEdge + 0.008 * rough, 0, 0.005)
  const fracture = cells(u + 0.02 * waves(u, v, 19), v + 0.02 * waves(u, v, 23), 4).toEdge
  const crack = (1 - smoothstep(fracture, 0, 0.0016)) * smoothstep(waves(u, v, 5), 0, 0.2)
  const pit = smoothstep(waves(u, v, 90, 150) + 0.5 * rough, 0.44, 0.54)
  const shade = (0.9 + 0.09 * block.tone + 0.1 * rough + 0.08 * waves(u, v, 30, 3)) * (0.68 + 0.32 * inside)
  const height = 0.014 * inside + 0.014 * rough - 0.008 * crack - 0.004 * pit
  const stone = texel(pick(STONES, block.hue), shade * (1 - 0.35 * crack - 0.14 * pit), height)
  const lichen = smoothstep(mottle(u, v, 6) + 0.35 * rough + 0.1 * (1 - inside), 0.17, 0.27)
  return mix(stone, texel(0xb4c47c, shade, height + 0.002), 0.75 * lichen)
}

const [CREAM, TEAL, NAVY, CLAY, GOLD] = [0xf0e4c8, 0x4fa8a4, 0x35607f, 0xc8684a, 0xeab84e]

const zigzag = (along: number): number => Math.abs((along % 1) * 2 - 1)

/** A sun in a ring of waves. `turns` is the bearing, from 0 to 1. */
function mosaicColour(radius: number, turns: number): number {
  if (radius < 4.4) return NAVY
  if (radius < 4.6 + 2.3 * zigzag(12 * turns)) return radius < 3.9 + 2.3 * zigzag(12 * turns) ? CLAY : GOLD
  if (radius < 7.2) return CREAM
  if (radius < 7.5) return CLAY
  if (radius < 9.1) return radius < 7.8 + (1 - Math.sqrt(1 - zigzag(24 * turns) ** 2)) * 1.2 ? CREAM : TEAL
  if (radius < 9.4) return NAVY
  return radius < 9.9 && zigzag(60 * turns) > 0.5 ? CLAY : CREAM
}

/** The side of a piece, in metres. */
const TESSERA = 0.16

/** The temple's floor, whole, around the corner of the image. */
const mosaic: Painter = (u, v) => {
  const x = 21 * (u - Math.round(u))
  const y = 21 * (v - Math.round(v))
  const across = Math.sqrt(x * x + y * y) / TESSERA
  const ring = Math.floor(across)
  const count = 6 * ring + 3
  const along = (Math.atan2(y, x) / (2 * Math.PI) + 0.5) * count
  const piece = Math.floor(along)
  const bed = texel(0xb0a288, 1 + 0.25 * mottle(u, v, 40))
  if (mottle(u, v, 9) + 0.12 * hash(piece, ring) > 0.29) return bed
  const toEdge = 0.5 - Math.max(Math.abs(across - ring - 0.5), Math.abs(along - piece - 0.5))
  const colour = mosaicColour((ring + 0.5) * TESSERA, (piece + 0.5) / count)
  return mix(bed, texel(colour, 0.88 + 0.14 * hash(ring, piece), 0.008), smoothstep(toEdge, 0.02, 0.14))
}

/** By the names of their materials. */
export const SURFACES = {
  Masonry: { metres: 4, pixels: 2048, roughness: 0.9, paint: masonry },
  Paving: { metres: 6, pixels: 2048, roughness: 0.8, paint: paving },
  Timber: { metres: 2.5, pixels: 1024, roughness: 0.8, paint: timber, hasGrain: true },
  Planks: { metres: 3, pixels: 2048, roughness: 0.7, paint: planks, hasGrain: true },
  Plaster: { metres: 5, pixels: 2048, roughness: 0.95, paint: plaster },
  Tiles: { metres: 4, pixels: 2048, roughness: 0.65, paint: tiles },
  Thatch: { metres: 4, pixels: 1024, roughness: 1, paint: thatch },
  Limestone: { metres: 4.5, pixels: 2048, roughness: 0.9, paint: limestone },
  Mosaic: { metres: 21, pixels: 2048, roughness: 0.55, paint: mosaic },
} satisfies Record<string, Surface>

export type SurfaceName = keyof typeof SURFACES
