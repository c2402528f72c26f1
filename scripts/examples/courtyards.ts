import { BoxGeometry, CapsuleGeometry } from 'three'
import type { Vec3 } from '../../src/format/space.ts'
import { createModel, type ModelBuilder } from '../art/model.ts'

const YARDS = { gate: '#b9a888', garden: '#7fa45e', well: '#9aa0a6', orchard: '#a3ad5c' }
/** A yard is a square this wide. */
const SIZE = 18
const WALL = '#d8c6a5'

function buildYard(ground: string, index: number, isLast: boolean): ModelBuilder {
  const model = createModel()
  const middle = -SIZE * index
  const box = (name: string, size: Vec3, [x, y, z]: Vec3, colour: string): unknown =>
    model.box(name, size, [x, y, middle + z], colour)
  box('Ground', [SIZE, 0.2, SIZE], [0, -0.1, 0], ground)
  for (const side of [-1, 1]) {
    box('Side wall', [0.4, 2.4, SIZE], [side * 8.8, 1.2, 0], WALL)
    box('End wall', [7.8, 2.4, 0.4], [side * 4.7, 1.2, -8.8], WALL)
    box('Hedge', [1.2, 1, 5], [side * 6.5, 0.5, -2], '#4c7a3d')
  }
  if (isLast) box('End wall', [1.6, 2.4, 0.4], [0, 1.2, -8.8], WALL)
  else {
    const leaf = model.mesh(new BoxGeometry(1.6, 2.2, 0.08).translate(0.8, 1.1, 0), model.material('#7a4426'))
    model.add('Door', leaf, { at: [-0.8, 0, middle - 8.8], extras: { door: true } })
  }
  if (index > 0) return model
  box('Front wall', [17.2, 2.4, 0.4], [0, 1.2, 8.8], WALL)
  model.add('Start-spawn', null, { at: [0, 0, -3] })
  model.add('Keeper', model.mesh(new CapsuleGeometry(0.35, 1), model.material('#3f6fa8')), { at: [2, 0.85, -4] })
  model.add('Greeting', null, { at: [2, 0, -4], extras: { says: 'Doors here stay as you leave them.' } })
  return model
}

/** Four walled yards in a row, with a door between each two, and a keeper in the first. */
export const courtyards = (): [string, ModelBuilder][] =>
  Object.entries(YARDS).map(([name, ground], i, all) => [name, buildYard(ground, i, i === all.length - 1)])
