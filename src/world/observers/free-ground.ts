import { distanceXZ, pointBox, type Vec3 } from '../../format/space.ts'
import type { CharacterShape } from '../physics/character.ts'
import type { Physics } from '../physics/physics.ts'

/** What a body finds among the zones' colliders, where it stands. */
export interface Enclosure {
  /** It overlaps nothing. */
  fits: boolean
  /** Something solid is above it. */
  isCovered: boolean
  /** The cells that it can walk to; infinite if it can get away. */
  room: number
}

/** Metres between the places that are tried. Any door that a player passes with ease has one. */
const CELL = 0.4
/** A body that can walk this many metres away has got away. */
const ESCAPE_DISTANCE = 60
/** No more cells than this are walked, so that a large sealed hall costs a moment only. */
const MOST_CELLS = 4000
/** It gets over what is this many metres high, by a jump. */
const JUMP = 1
/** Ground is looked for this many metres to each side, and above and below. */
const REACH = 50
/** A metre up or down counts as this many along, so that the street is preferred to the roof. */
const CLIMB_COST = 4
/** For a body that was in the open, a place under something counts as this much farther: it may be inside a solid. */
const COVER_COST = 20
const STEPS = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
]

const raised = ([x, y, z]: Vec3, by: number): Vec3 => [x, y + by, z]
const cellOf = ([x, y, z]: Vec3, from: Vec3): string =>
  `${Math.round((x - from[0]) / CELL)} ${Math.round(y - from[1])} ${Math.round((z - from[2]) / CELL)}`

/** The cells of the square that lies so many cells from the middle. */
function ring(size: number): [number, number][] {
  if (size === 0) return [[0, 0]]
  return Array.from({ length: 2 * size }, (_, i): [number, number][] => [
    [i - size, -size],
    [size, i - size],
    [size - i, size],
    [-size, size - i],
  ]).flat()
}

/** Asks the zones' colliders about places to stand. A place is that of the feet. */
export class GroundProbe {
  readonly #physics: Pick<Physics, 'groundBelow' | 'isWayClear'>
  readonly #shapeNow: () => CharacterShape

  constructor(physics: Pick<Physics, 'groundBelow' | 'isWayClear'>, shapeNow: () => CharacterShape) {
    this.#physics = physics
    this.#shapeNow = shapeNow
  }

  /** There is ground under the feet, or no more than a jump below them. */
  hasGround(feet: Vec3): boolean {
    return this.#groundUnder(feet, 1.5 * JUMP) !== null
  }

  /** A body there overlaps nothing. */
  fits(feet: Vec3): boolean {
    return this.#isWayClear(feet, feet)
  }

  enclosureAt(feet: Vec3): Enclosure {
    return {
      fits: this.#isWayClear(feet, feet),
      isCovered: this.#isCovered(feet),
      room: this.#explore(feet, feet)?.size ?? Infinity,
    }
  }

  /** Whether a body has lost most of the room that it had `before`. */
  isShutIn(now: Enclosure, before: Enclosure): boolean {
    // Where the walk was cut short, only a new roof tells the inside of something from a maze.
    if (now.room >= MOST_CELLS) return now.room < before.room / 4 && now.isCovered && !before.isCovered
    return now.room < before.room / 4
  }

  /** The nearest ground on which it fits and is not shut in. */
  nearestFreeGround(feet: Vec3, before: Enclosure): Vec3 | null {
    const enclosed = new Set<string>()
    let candidates: { place: Vec3; cost: number; isCovered: boolean }[] = []

    const addCandidates = (size: number): void => {
      for (const [dx, dz] of ring(size)) {
        for (const [i, place] of this.#surfacesAt([feet[0] + dx * CELL, feet[1], feet[2] + dz * CELL]).entries()) {
          const cover = i > 0 && !before.isCovered ? COVER_COST : 0
          const cost = Math.hypot(dx, dz) * CELL + Math.abs(place[1] - feet[1]) * CLIMB_COST + cover
          candidates.push({ place, cost, isCovered: i > 0 })
        }
      }
    }

    const isFree = ({ place, isCovered: covered }: (typeof candidates)[number]): boolean => {
      if (enclosed.has(cellOf(place, feet)) || !this.#isWayClear(place, place)) return false
      const cells = this.#explore(place, feet)
      if (!this.isShutIn({ fits: true, isCovered: covered, room: cells?.size ?? Infinity }, before)) return true
      for (const cell of cells ?? []) enclosed.add(cell)
      return false
    }

    for (let size = 0; size <= REACH / CELL; size++) {
      addCandidates(size)
      const isLast = size === Math.floor(REACH / CELL)
      // Ground that has gone from under the feet has most likely moved up or down.
      const takesAny = isLast || (size === 0 && !this.hasGround(feet))
      // No later ring has anything that costs less than its own distance.
      const limit = takesAny ? Infinity : (size + 1) * CELL
      const due = candidates.filter(({ cost }) => cost <= limit).sort((a, b) => a.cost - b.cost)
      const found = due.find(isFree)
      if (found) return found.place
      candidates = candidates.filter(({ cost }) => cost > limit)
    }
    return null
  }

  /** A little thinner than it is, so that leaning on a wall is no overlap. */
  #isWayClear(from: Vec3, to: Vec3): boolean {
    return this.#physics.isWayClear(from, to, { ...this.#shapeNow(), radius: this.#shapeNow().radius * 0.9 })
  }

  #groundUnder(feet: Vec3, depth: number): number | null {
    return this.#physics.groundBelow(raised(feet, this.#shapeNow().stepHeight), this.#shapeNow().stepHeight + depth)
  }

  #isCovered(feet: Vec3): boolean {
    return this.#physics.groundBelow(raised(feet, REACH), REACH - this.#shapeNow().height) !== null
  }

  /** Where a step on the map ends: on the ground, at a `wall`, or over the `edge` of all ground. */
  #stepFrom(from: Vec3, x: number, z: number): Vec3 | 'wall' | 'edge' {
    const [level, above] = [from[1], from[1] + JUMP].map((y): Vec3 => [x, y, z])
    const canJump = (): boolean =>
      this.#isWayClear(from, raised(from, JUMP)) && this.#isWayClear(raised(from, JUMP), above)
    const to = this.#isWayClear(from, level) ? level : canJump() && above
    if (!to) return 'wall'
    const ground = this.#groundUnder(to, REACH)
    return ground === null ? 'edge' : [x, ground, z]
  }

  /** Walks outwards, farthest first. Returns the cells that it has found, named from `grid`, or null if it got away. */
  #explore(start: Vec3, grid: Vec3): Set<string> | null {
    const cells = new Set([cellOf(start, grid)])
    const away = (place: Vec3): number => distanceXZ(pointBox(place), pointBox(start))
    const open = [start]
    for (let from = open.pop(); from && cells.size < MOST_CELLS; from = open.pop()) {
      if (away(from) > ESCAPE_DISTANCE) return null
      const found: Vec3[] = []
      for (const [dx, dz] of STEPS) {
        const [x, z] = [from[0] + dx * CELL, from[2] + dz * CELL]
        if (cells.has(cellOf([x, from[1], z], grid))) continue
        const to = this.#stepFrom(from, x, z)
        if (to === 'edge') return null
        if (to === 'wall' || cells.has(cellOf(to, grid))) continue
        cells.add(cellOf(to, grid))
        found.push(to)
      }
      open.push(...found.sort((a, b) => away(a) - away(b)))
    }
    return cells
  }

  /** Every surface above and below a place. */
  #surfacesAt([x, y, z]: Vec3): Vec3[] {
    const surfaces: Vec3[] = []
    let top = y + REACH
    for (let ground = this.#physics.groundBelow([x, top, z], 2 * REACH); ground !== null && ground > y - REACH; ) {
      surfaces.push([x, ground, z])
      top = ground - 0.1
      ground = this.#physics.groundBelow([x, top, z], 2 * REACH)
    }
    return surfaces
  }
}
