import { CHARACTER } from '../../format/body.ts'
import type { Vec3 } from '../../format/space.ts'
import { FACING } from '../mesh/slope.ts'
import type { HeightField } from './height-field.ts'

/** A cell of a height field where a person can stand. */
export interface Floor {
  column: number
  y: number
  ceiling: number
  owner: number
  /** Cells to the nearest wall, drop or high step. */
  room: number
  /** The connected ground that it belongs to. */
  ground: Floor[] | null
}

export interface Walkable {
  /** Each is connected both ways, by walking and jumping. The largest is first. */
  grounds: Floor[][]
  positionOf(floor: Floor): Vec3
  /** The floor nearest to a position, within a jump of it. */
  floorAt(position: Vec3): Floor | undefined
}

/** A little less than the player jumps. */
const JUMP = 1.1
const NONE: Floor[] = []

function floorsOf({ columns }: HeightField): Floor[][] {
  return columns.map((spans = [], column) => {
    const floors: Floor[] = []
    for (let i = 0; i < spans.length; i++) {
      const { top, facing, owner } = spans[i]
      const ceiling = i + 1 < spans.length ? spans[i + 1].bottom : Infinity
      // A face that looks down is an underside, unless nothing is above it: some ground is modelled upside down.
      const isFloor = facing === FACING.up || (facing === FACING.down && ceiling === Infinity)
      if (isFloor && ceiling - top >= CHARACTER.height)
        floors.push({ column, y: top, ceiling, owner, room: 0, ground: null })
    }
    return floors
  })
}

export function walkableOf(field: HeightField): Walkable {
  const { area, cell, across } = field
  const byColumn = floorsOf(field)
  const sides = [-1, 1, -across, across]
  // Over a wide cell, a slope rises by more than a jump or a step.
  const jump = Math.max(JUMP, cell)
  const step = Math.max(CHARACTER.step, cell / 2)

  /** Calls `visit` with each floor beside `from` that is at most `rise` above or below it. Returns how many they are. */
  function forEachNeighbour(from: Floor, rise: number, visit?: (to: Floor) => void): number {
    const x = from.column % across
    let count = 0
    for (const offset of sides) {
      const column = from.column + offset
      const isOutside =
        column < 0 || column >= byColumn.length || (offset === -1 && x === 0) || (offset === 1 && x === across - 1)
      for (const to of isOutside ? NONE : byColumn[column]) {
        const opening = Math.min(from.ceiling, to.ceiling) - Math.max(from.y, to.y)
        if (Math.abs(to.y - from.y) > rise || opening < CHARACTER.height) continue
        count++
        visit?.(to)
      }
    }
    return count
  }

  function groundAround(first: Floor): Floor[] {
    const ground = [first]
    first.ground = ground
    function add(floor: Floor): void {
      if (!floor.ground) ground.push(floor)
      floor.ground = ground
    }
    // The loop also visits the floors that it adds.
    for (const floor of ground) forEachNeighbour(floor, jump, add)
    return ground
  }

  function measureRoom(floors: readonly Floor[]): void {
    const queue = floors.filter((floor) => forEachNeighbour(floor, step) < 4)
    for (const floor of queue) floor.room = 1
    for (const from of queue) {
      forEachNeighbour(from, step, (to) => {
        if (to.room > 0) return
        to.room = from.room + 1
        queue.push(to)
      })
    }
  }

  const floors = byColumn.flat()
  const grounds: Floor[][] = []
  for (const floor of floors) if (!floor.ground) grounds.push(groundAround(floor))
  measureRoom(floors)
  return {
    grounds: grounds.sort((a, b) => b.length - a.length),
    positionOf: ({ column, y }) => [
      area.min[0] + ((column % across) + 0.5) * cell,
      y,
      area.min[2] + (Math.floor(column / across) + 0.5) * cell,
    ],
    floorAt([x, y, z]) {
      const column = Math.floor((x - area.min[0]) / cell)
      const row = Math.floor((z - area.min[2]) / cell)
      const here = (column >= 0 && column < across && byColumn[row * across + column]) || NONE
      return here.find((floor) => Math.abs(floor.y - y) <= jump)
    },
  }
}
