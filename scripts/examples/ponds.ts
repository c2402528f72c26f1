import { CircleGeometry, ConeGeometry, SphereGeometry } from 'three'
import { createModel, type ModelBuilder } from '../art/model.ts'

const SIZE = 80
const TREES = [
  [-14, -8],
  [-11, -22],
  [-2, -27],
  [9, -25],
  [15, -14],
]

function pond(middle: number): ModelBuilder {
  const model = createModel()
  model.box('Lawn', [SIZE, 1, SIZE], [middle, -0.5, 0], '#6f9a58')
  const water = model.mesh(new CircleGeometry(9, 32).rotateX(-Math.PI / 2), model.material('#2a6f9b').setName('Water'))
  model.add('Pond-nocol', water, { at: [middle, 0.05, -12] })
  const crown = model.mesh(new ConeGeometry(2.6, 7, 9, 4), model.material('#2f6b3c').setName('Leaves'))
  for (const [x, z] of TREES) {
    model.box('Trunk', [0.5, 2.5, 0.5], [middle + x, 1.25, z], '#5b4330')
    model.add('Crown-nocol', crown, { at: [middle + x, 5.5, z] })
  }
  const globe = model.mesh(new SphereGeometry(0.3), model.material('#fff').setName('Lantern'))
  for (const x of [-3, 3]) {
    model.box('Post', [0.12, 2.2, 0.12], [middle + x, 1.1, -2], '#333')
    model.add('Lantern', globe, { at: [middle + x, 2.5, -2] })
  }
  if (middle === 0) model.add('Start-spawn', null, { at: [0, 0.05, 6] })
  return model
}

/** Three lawns in a row, each with a pond, trees and two lanterns. */
export const ponds = (): [string, ModelBuilder][] => [0, 1, 2].map((i) => [`pond ${i + 1}`, pond(i * SIZE)])
