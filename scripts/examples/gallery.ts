import { BoxGeometry, type BufferGeometry, ConeGeometry, IcosahedronGeometry, TorusKnotGeometry } from 'three'
import type { Vec3 } from '../../src/format/space.ts'
import { createModel, type ModelBuilder } from '../art/model.ts'

interface Room {
  walls: string
  exhibits: [title: string, shape: BufferGeometry, colour: string][]
}

const ROOMS: Record<string, Room> = {
  hall: {
    walls: '#e6ddcd',
    exhibits: [
      ['Trefoil in copper', new TorusKnotGeometry(0.3, 0.1, 64, 10), '#c4703c'],
      ['Twenty faces', new IcosahedronGeometry(0.42), '#3f7fa8'],
    ],
  },
  'green room': {
    walls: '#a9bfa4',
    exhibits: [
      ['Five turns', new TorusKnotGeometry(0.3, 0.06, 96, 8, 2, 5), '#d9b44a'],
      ['Small pyramid', new ConeGeometry(0.45, 0.8, 4), '#8c4a6b'],
    ],
  },
  'red room': {
    walls: '#c48b80',
    exhibits: [
      ['Eighty faces', new IcosahedronGeometry(0.42, 1), '#eee9dd'],
      ['Seven turns', new TorusKnotGeometry(0.3, 0.05, 128, 8, 3, 7), '#356859'],
    ],
  },
}
/** A room is 10 m wide and this long. */
const LENGTH = 16

function buildRoom({ walls, exhibits }: Room, index: number, isLast: boolean): ModelBuilder {
  const model = createModel()
  const middle = -LENGTH * index
  const box = (name: string, size: Vec3, [x, y, z]: Vec3, colour: string): unknown =>
    model.box(name, size, [x, y, middle + z], colour)
  box('Floor', [10, 0.2, LENGTH], [0, -0.1, 0], '#8f7457')
  box('Ceiling', [10, 0.2, LENGTH], [0, 4.1, 0], '#f2efe8')
  if (index === 0) box('Front wall', [10, 4, 0.2], [0, 2, 7.9], walls)
  box('Lintel', [1.6, isLast ? 4 : 1.6, 0.2], [0, isLast ? 2 : 3.2, -7.9], walls)
  const glow = model.material('#fff').setName('Lamp').setEmissiveFactor([1, 0.9, 0.7])
  for (const [i, side] of [-1, 1].entries()) {
    const [title, shape, colour] = exhibits[i]
    box('Side wall', [0.2, 4, LENGTH], [side * 4.9, 2, 0], walls)
    box('End wall', [4.2, 4, 0.2], [side * 2.9, 2, -7.9], walls)
    box('Plinth', [1, 1, 1], [side * 2.4, 0.5, -3], '#f2efe8')
    box('Bench', [0.6, 0.45, 2.4], [side * 4.1, 0.225, 1], '#4d3b2c')
    box('Painting', [0.1, 1.4, 2.2], [side * 4.75, 2, -3], colour)
    const at: Vec3 = [side * 2.4, 1.5, middle - 3]
    model.add(`Exhibit ${i + 1}`, model.mesh(shape, model.material(colour)), { at, extras: { title } })
    model.add('Lamp-nocol', model.mesh(new BoxGeometry(0.25, 0.06, 9), glow), { at: [side * 2.4, 3.95, middle] })
  }
  if (index === 0) model.add('Start-spawn', null, { at: [0, 0, 4] })
  if (isLast) return model
  const leaf = model.mesh(new BoxGeometry(1.6, 2.4, 0.08).translate(0.8, 1.2, 0), model.material('#5b3f2a'))
  model.add('Door', leaf, { at: [-0.8, 0, middle - 7.9], extras: { door: true } })
  return model
}

/** Three rooms in a row, with a door between each two. */
export const gallery = (): [string, ModelBuilder][] =>
  Object.entries(ROOMS).map(([name, room], i, all) => [name, buildRoom(room, i, i === all.length - 1)])
