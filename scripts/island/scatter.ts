// What grows and lies between the places.
import type { Node } from '@gltf-transform/core'
import { hash, noise } from '../art/nature.ts'
import { around, groundAt, inland, river, slopeAt, trail } from './land.ts'
import { EXTENT, type Spot, spots, ZONES, zoneAt } from './plan.ts'
import { polar, TAU } from './shapes.ts'
import { offset, type Site, towards } from './site.ts'
import { coverAt } from './terrain.ts'

const chunks = new Map<string, Node>()

/** The authored close-up or blockout of a chunk, in the zone of a spot. */
function chunkAt(site: Site, spot: Spot, name: string): Node {
  const zone = zoneAt(...spot)
  if (!chunks.has(zone + name)) chunks.set(zone + name, site.zone(zone).add(name, null))
  return chunks.get(zone + name) as Node
}

/** `shade` scales the patch of dark ground under it. */
export function plantTree(site: Site, kind: string, spot: Spot, scale = 1, shade = 1): void {
  const turn = Math.round(hash(Math.round(spot[0] * 9), Math.round(spot[1] * 9)) * 16) * (TAU / 16)
  site.place(kind, spot, { turn, scale, parent: chunkAt(site, spot, 'Trees-CL') })
  site.place(`far/${kind}`, spot, { turn, scale, parent: chunkAt(site, spot, 'Trees-BL') })
  site.shade(spot, 4.2 * scale * shade)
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

const deepForest = (x: number, z: number): number => around(x, z, [212, 32], 62, 100)

/** Tall trees between the others, until the crowns meet, and what lies under them. */
function forest(site: Site): void {
  const isFree = (x: number, z: number, fromTrail: number): boolean =>
    trail(x, z).away > fromTrail && !site.isClear(x, z) && slopeAt(x, z) < 0.6
  sow(5, 4, (x, z, roll) => {
    // A glade lets the sun in at the camp. The zone's light is measured there, and under the crowns it would be dusk.
    const glade = around(x, z, [193, 26], 21, 27)
    if (roll(2) > 0.85 * deepForest(x, z) * (1 - glade) || !isFree(x, z, 5)) return
    plantTree(site, roll(4) < 0.6 ? 'beech' : 'lime', [x, z], sizeOf(roll(3), 0.85, 1.25), 0.5)
  })
  sow(2.8, 5, (x, z, roll) => {
    const shade = Math.max(deepForest(x, z), 0.4 * around(x, z, [290, -140], 40, 90))
    if (shade === 0 || roll(2) > shade * (trail(x, z).away < 12 ? 0.75 : 0.14) || !isFree(x, z, 2.6)) return
    const deadWood = roll(3) < 0.02 ? 'fallen-tree' : 'stump'
    const isDead = roll(3) < 0.04 && isFree(x, z, 6) && slopeAt(x, z) < 0.15
    site.place(isDead ? deadWood : 'fern', [x, z], {
      turn: Math.round(roll(4) * 8) * (TAU / 8),
      scale: sizeOf(roll(5), 0.8, 1.4),
    })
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

/** Trees beside the trails of the open country. */
function wayside(site: Site): void {
  sow(9, 6, (x, z, roll) => {
    const { away } = trail(x, z)
    if (x > 120 || x < -345 || away < 6 || away > 11.5 || roll(2) > 0.3 || site.isClear(x, z)) return
    const y = groundAt(x, z)
    if (y < 2.2 || y > 34 || Math.max(...coverAt(x, y, z)) > 0.4) return
    plantTree(site, roll(4) < 0.15 ? 'maple' : roll(4) < 0.55 ? 'birch' : 'oak', [x, z], sizeOf(roll(3), 0.7, 1.05))
  })
}

/** Small woods on the downs of the west. */
function groves(site: Site): void {
  const centres = spots('-290,95 -225,122 -365,-62 -115,-40 -130,30 -385,80 -245,-170 -60,-85')
  sow(7, 7, (x, z, roll) => {
    const within = Math.max(...centres.map((centre) => around(x, z, centre, 8, 14 + 22 * noise(x / 20, z / 20))))
    if (roll(2) >= 0.85 * within || trail(x, z).away < 6 || site.isClear(x, z)) return
    plantTree(site, roll(4) < 0.1 ? 'maple' : roll(4) < 0.6 ? 'beech' : 'lime', [x, z], sizeOf(roll(3), 0.65, 1))
  })
}

/** Drifts of flowers, or on sand of marram and driftwood, in the view that greets a traveller. */
function arrivals(site: Site): void {
  for (const [n, { id, at, facing }] of ZONES.entries()) {
    if (['harbour', 'forest', 'mountain'].includes(id)) continue
    for (let i = 0; i < 150; i++) {
      const drift = Math.floor(i / 10)
      const centre = offset(at, polar(towards(at, facing) + 2 * (hash(n, drift) - 0.5), 4 + 1.7 * drift))
      const spot = offset(centre, polar(i * 2.4, 0.9 * Math.sqrt(i % 10)))
      const y = groundAt(...spot)
      const [dirt, sand, rock] = coverAt(spot[0], y, spot[1])
      if (y < 0.7 || dirt + rock > 0.3 || (sand > 0.5 && i % 10 > 3) || site.isClear(...spot)) continue
      const bloom = at[0] < -290 ? ['heather', 'daisies', 'heather'] : ['poppies', 'daisies', 'buttercups']
      const onSand = i % 40 === 0 ? 'driftwood' : 'marram'
      site.place(sand > 0.5 ? onSand : i % 4 ? bloom[drift % 3] : 'grass', spot, {
        turn: (i % 8) * (TAU / 8),
        scale: 1.2,
      })
    }
  }
}

export function scatter(site: Site): void {
  woods(site)
  forest(site)
  wayside(site)
  groves(site)
  arrivals(site)
  stones(site)
  undergrowth(site)
}
