import { mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js'
import { createModel, type ModelBuilder } from '../art/model.ts'
import { hash } from '../art/nature.ts'
import { join, lump, polar, times } from './shapes.ts'

/** One cloud, placed many times at different proportions: the first step waits for this file, so it is small. */
export function clouds(): ModelBuilder {
  const model = createModel()
  const puffs = times(5, (i) => {
    const central = 2 - Math.abs(i - 2)
    return lump([1.3, 0.55 + 0.3 * central, 1], '#fff', [i - 2, 0.25 * central, hash(3, i) - 0.5], 1, 0.15)
  })
  const mesh = model.mesh(mergeVertices(join(puffs).deleteAttribute('normal').deleteAttribute('color')))
  for (let n = 0; n < 26; n++) {
    const size = 16 + n * 1.4
    model.add(`Cloud ${n}`, mesh, {
      at: polar(n * 2.4, 320 + 58 * n, 210 + 130 * hash(n, 9)),
      turn: n,
      scale: [size * (0.85 + 0.5 * hash(n, 1)), size * (0.7 + 0.4 * hash(n, 2)), size * (1 + 0.5 * hash(n, 3))],
    })
  }
  return model
}
