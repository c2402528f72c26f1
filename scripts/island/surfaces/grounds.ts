// The ground's four layers, in the order of the vertex colour's channels: none, red, green and blue.
import { MathUtils } from 'three'
import { cells, mottle, waves } from './patterns.ts'
import { mix, type Painter, pick, type Texel, texel } from './texel.ts'

const { smoothstep } = MathUtils

/** Strews pebbles over a share of a grid's cells. Each has a light side and a rim of shadow. */
function pebbled(under: Texel, u: number, v: number, count: number, share: number, colours: number[]): Texel {
  const { x, y, tone, hue } = cells(u, v, count)
  if (tone > share) return under
  const radius = (0.1 + 0.2 * hue) / count
  const away = Math.sqrt(x * x + 1.6 * y * y) / radius
  const shaded = mix(under, texel(0x6b5a40, 1), 0.3 * (1 - smoothstep(away, 1, 1.5)))
  return mix(texel(pick(colours, tone / share), 1 + (0.08 * y) / radius), shaded, smoothstep(away, 0.8, 1.05))
}

const grass: Painter = (u, v) => {
  const patch = cells(u + 0.03 * mottle(u, v, 14), v + 0.03 * mottle(v, u, 15), 10)
  const turf = mix(texel(0x7cae4a, 1), texel(0x8dbb52, 1), patch.tone)
  const { x, y, tone, hue } = cells(u, v, 64)
  const along = (x * Math.cos(hue * 9) + y * Math.sin(hue * 9)) * 64
  const across = (y * Math.cos(hue * 9) - x * Math.sin(hue * 9)) * 64
  const blade = 1 - smoothstep(Math.abs(across) + 0.6 * along * along, 0.08, 0.2)
  return mix(turf, texel(tone > 0.5 ? 0xa6cc62 : 0x639a42, 1), 0.7 * blade)
}

const trail: Painter = (u, v) => {
  const dirt = texel(0xd4b883, 1 + 0.12 * mottle(u, v, 8) + 0.05 * waves(u, v, 120))
  return pebbled(pebbled(dirt, u, v, 70, 0.2, [0xe3cfa2, 0xbfa272]), u, v, 24, 0.3, [0xcfc4b0, 0xb8ab98, 0xe0d0ae])
}

const sand: Painter = (u, v) => {
  const ripple = Math.sin(2 * Math.PI * (22 * v + 6 * u + 2.2 * waves(u, v, 6) + 0.6 * waves(u, v, 17)))
  const shade = 1 + 0.035 * ripple * (0.6 + waves(u, v, 4)) + 0.04 * mottle(u, v, 5) + 0.03 * waves(u, v, 200)
  return pebbled(texel(0xefdda9, shade), u, v, 44, 0.04, [0xfff6e4, 0xe8bfa6, 0xc8bca4])
}

const rock: Painter = (u, v) => {
  const slab = cells(u + 0.03 * waves(u, v, 9), v + 0.03 * waves(u, v, 11), 4)
  const chip = cells(u, v, 15)
  const crack = (1 - smoothstep(slab.toEdge, 0, 0.006)) * smoothstep(waves(u, v, 5), -0.3, 0.1)
  const shade = 0.94 + 0.1 * slab.tone + 0.06 * chip.tone + 0.1 * mottle(u, v, 20) - 0.4 * slab.y - 0.22 * crack
  return texel(slab.hue > 0.5 ? 0x9d9691 : 0x9f978c, shade)
}

/** `colour` is for the map. */
export const GROUNDS = {
  grass: { colour: '#8cba52', paint: grass },
  trail: { colour: '#d9be8a', paint: trail },
  sand: { colour: '#f2e1b0', paint: sand },
  rock: { colour: '#a7a09a', paint: rock },
}
