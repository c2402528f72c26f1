// What grows and lies between the places.
import type { Node } from '@gltf-transform/core'
import { hash, noise } from '../art/nature.ts'
import { around, groundAt, inland, river, slopeAt, trail } from './land.ts'
import { EXTENT, type Spot, zoneAt } from './plan.ts'
import { TAU } from './shapes.ts'
import type { Site } from './site.ts'
import { coverAt } from './terrain.ts'

const chunks = new Map<string, Node>()

/** The authored close-up or blockout of a chunk, in the zone of a spot. */
function chunkAt(site: Site, spot: Spot, name: string): Node {
  const zone = zoneAt(...spot)
  if (!chunks.has(zone + name)) chunks.set(zone + name, site.zone(zone).add(name, null))
  return chunks.get(zone + name) as Node
}

export function plantTree(site: Site, kind: string, spot: Spot, scale = 1): void {
  const turn = Math.round(hash(Math.round(spot[0] * 9), Math.round(spot[1] * 9)) * 16) * (TAU / 16)
  site.place(kind, spot, { turn, scale, parent: chunkAt(site, spot, 'Trees-CL') })
  site.place(`far/${kind}`, spot, { turn, scale, parent: chunkAt(site, spot, 'Trees-BL') })
  site.shade(spot, 4.2 * scale)
}

/** Visits one spot in each square of a grid, with a number from 0 to 1 for each question about it. */
function sow(
  step: number,
  seed: number,
  visit: (x: number, z: number, roll: (question: number) => number) => void,
): void {
  const [west, north, width, depth] = EXTENT
  for (let i = 0; i < width / step; i++) {
    for (let j = 0; j < depth / step; j++) {
      const roll = (question: number): number => hash(i + 1000 * seed, j + 1000 * question)
      const [x, z] = [west + (i + 0.8 * roll(0)) * step, north + (j + 0.8 * roll(1)) * step]
      if (inland(x, z) > -10) visit(x, z, roll)
    }
  }
}

const sizeOf = (roll: number, least: number, most: number): number =>
  Math.round((least + (most - least) * roll) * 20) / 20

function woods(site: Site): void {
  sow(7.5, 1, (x, z, roll) => {
    const y = groundAt(x, z)
    if (y < 0.8 || y > 62 || slopeAt(x, z) > 0.8 || trail(x, z).away < 4.5 || site.isClear(x, z)) return
    const size = sizeOf(roll(3), 0.8, 1.3)
    if (coverAt(x, y, z)[1] > 0.6) {
      if (z > 120 && Math.abs(x) > 190 && y > 1.1 && roll(2) < 0.16) plantTree(site, 'palm', [x, z], size)
      return
    }
    const [forest, firs] = [
      around(x, z, [215, 40], 70, 135),
      Math.max(around(x, z, [295, -160], 70, 130), 0.45 * around(x, z, [100, -160], 130, 185)),
    ]
    const copse = noise(x / 42 + 20, z / 42) > 0.74 && x > -300 ? 0.5 : 0.018
    if (roll(2) > Math.max(0.72 * forest, 0.75 * firs, copse)) return
    const isAutumn = roll(4) < 0.08 + 0.7 * around(x, z, [370, 10], 50, 130)
    const leafy = isAutumn ? 'maple' : roll(5) < 0.25 || river(x, z).away < 30 ? 'birch' : 'oak'
    plantTree(site, firs > forest + 0.1 * roll(6) || y > 34 ? 'pine' : leafy, [x, z], size)
  })
}

function stones(site: Site): void {
  sow(13, 2, (x, z, roll) => {
    const [y, slope] = [groundAt(x, z), slopeAt(x, z)]
    const isCrag = slope > 0.75 && y < 100
    const chance = isCrag ? 0.55 : Math.abs(y) < 0.9 ? 0.22 : 0.07
    if (y < -1 || roll(2) > chance || trail(x, z).away < (isCrag ? 9 : 4.5) || site.isClear(x, z)) return
    const scale = isCrag ? sizeOf(roll(3), 2, 4.5) : sizeOf(roll(3) ** 2, 0.5, 1.9)
    site.place(isCrag ? 'crag' : 'rock', [x, z], { y: y - 0.35 * slope * scale, turn: roll(4) * TAU, scale })
  })
}

function undergrowth(site: Site): void {
  sow(2.6, 3, (x, z, roll) => {
    const [path, bank] = [trail(x, z).away, river(x, z).away]
    const isReedy = bank > 4.5 && bank < 7 && path > 6 && noise(x / 9, z / 9) > 0.45
    // Most of it grows beside the trails, where it is seen.
    if (path < 2.2 || roll(2) > (isReedy ? 0.8 : path < 9 ? 0.5 : 0.075) || site.isClear(x, z)) return
    const y = groundAt(x, z)
    if (!isReedy && (y < 1.2 || Math.max(...coverAt(x, y, z)) > 0.45)) return
    const bloom = x < -290 ? 'heather' : noise(x / 60, z / 60) > 0.5 ? 'poppies' : 'daisies'
    const plant =
      roll(3) < 0.07 && path > 3.5 ? 'bush' : roll(3) < 0.14 + 0.5 * noise(x / 14, z / 14) ** 2 ? bloom : 'grass'
    site.place(isReedy ? 'reeds' : plant, [x, z], {
      turn: Math.round(roll(4) * 8) * (TAU / 8),
      scale: sizeOf(roll(5), 0.8, 1.4),
    })
  })
}

export function scatter(site: Site): void {
  woods(site)
  stones(site)
  undergrowth(site)
}
