// The demo's map and shoreline.
import { writeFileSync } from 'node:fs'
import sharp, { type Sharp } from 'sharp'
import { Color, MathUtils } from 'three'
import { groundAt } from './land.ts'
import { CAVE_MOUTH, EXTENT, ZONES } from './plan.ts'
import type { Site } from './site.ts'
import { GROUNDS } from './surfaces/grounds.ts'
import { coverAt, isSnowy, SEABED } from './terrain.ts'

function paint(width: number, height: number, colourAt: (x: number, y: number) => Color): Sharp {
  const bytes = new Uint8Array(width * height * 3)
  for (let i = 0; i < width * height; i++) {
    const hex = colourAt(i % width, Math.floor(i / width)).getHex()
    bytes.set([hex >> 16, (hex >> 8) & 255, hex & 255], i * 3)
  }
  return sharp(bytes, { raw: { width, height, channels: 3 } })
}

export async function writeCharts(site: Site, folder: string): Promise<void> {
  const [west, north, width, depth] = EXTENT
  // Black at the seabed and white a metre above the sea, as stored: the sea's shader reads it as numbers.
  const shoreline = paint(width, depth, (x, y) => {
    const level = MathUtils.clamp(MathUtils.inverseLerp(SEABED, 1, groundAt(west + x + 0.5, north + y + 0.5)), 0, 1)
    return new Color().setRGB(level, level, level, 'srgb')
  })
  await shoreline.webp({ lossless: true, effort: 6 }).toFile(`${folder}/shoreline.webp`)

  const [grass, ...others] = Object.values(GROUNDS).map(({ colour }) => new Color(colour))
  const map = paint(width, depth, (px, py) => {
    const [x, z] = [west + px, north + py]
    const y = groundAt(x, z)
    if (y < 0) return new Color('#7fd6d2').lerp(new Color('#2f86b4'), Math.min(1, y / SEABED))
    const colour = coverAt(x, y, z).reduce((mixed, share, i) => mixed.lerp(others[i], share), grass.clone())
    const light = MathUtils.clamp(1 + 0.16 * (groundAt(x + 1.5, z + 1.5) - groundAt(x - 1.5, z - 1.5)), 0.5, 1.3)
    return (isSnowy(x, y, z) ? colour.set('#e8ecf2') : colour).multiplyScalar(light * (1 - 0.6 * site.shadeAt(x, z)))
  })
  await map.webp({ quality: 82 }).toFile(`${folder}/map.webp`)
  const places = [...ZONES, { id: 'cave', title: 'Crystal Cave', at: CAVE_MOUTH }].map(({ id, title, at }) => ({
    id,
    title,
    at,
  }))
  writeFileSync(`${folder}/map.json`, `${JSON.stringify({ extent: EXTENT, places })}\n`)
}
