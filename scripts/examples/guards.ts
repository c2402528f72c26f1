import { createModel, type ModelBuilder } from '../art/model.ts'

const WALL = '#d8c6a5'

/** A yard 20 m square, with a hut and a post. */
function yard(x: number, colour: string, post: number): ModelBuilder {
  const model = createModel()
  model.box('Ground', [20, 0.2, 20], [x, -0.1, 0], colour)
  model.box('Hut', [4, 3, 4], [x * 1.3, 1.5, -4], '#a9825a')
  model.add('Post', null, { at: [x * 1.4, 0, 3], extras: { post } })
  return model
}

/** Two yards with a gate in the wall between them, and a lane behind both that is the long way round. */
export function guards(): [string, ModelBuilder][] {
  const barracks = yard(-10, '#b9a888', 1)
  barracks.box('Wall', [0.4, 2.4, 11.5], [-0.2, 1.2, -4.25], WALL)
  barracks.box('Wall', [0.4, 2.4, 5.5], [-0.2, 1.2, 7.25], WALL)
  barracks.box('Gate', [0.2, 2.2, 3], [-0.2, 1.1, 3], '#7a4426').setExtras({ gate: true })
  barracks.add('Start-spawn', null, { at: [-5, 0, 5] })
  const lane = createModel()
  lane.box('Ground', [40, 0.2, 10], [0, -0.1, -15], '#9aa0a6')
  lane.box('Wall', [12, 2.4, 0.4], [0, 1.2, -10.2], WALL)
  lane.add('Post', null, { at: [0, 0, -17], extras: { post: 3 } })
  return Object.entries({ barracks, garden: yard(10, '#7fa45e', 2), lane })
}
