import { ConeGeometry } from 'three'
import { createModel, type ModelBuilder } from '../art/model.ts'

/** The middle of each house, on the map. */
const PLOTS = [-24, -8, 8, 24].flatMap((x) => [-12, -30].map((z) => [x, z + Math.abs(x) / 4]))

function valley(): ModelBuilder {
  const model = createModel()
  model.box('Meadow', [160, 1, 700], [0, -0.5, 230], '#7fa45e')
  model.box('Road', [5, 0.1, 600], [0, 0, 270], '#b9a888')
  model.add('Hill', model.mesh(new ConeGeometry(44, 40, 9), model.material('#6b8f55')), { at: [0, 20, -76] })
  model.add('Start-spawn', null, { at: [0, 0.05, 6] })
  return model
}

function houses(): ModelBuilder {
  const model = createModel()
  const roof = model.mesh(new ConeGeometry(7.5, 5, 4), model.material('#b5472f'))
  for (const [x, z] of PLOTS) {
    model.box('House', [9, 7, 9], [x, 3.5, z], '#f0e6d2')
    model.add('Roof', roof, { at: [x, 9.5, z], turn: Math.PI / 4 })
  }
  model.box('Tower', [6, 26, 6], [0, 13, -36], '#f0e6d2')
  model.add('Spire', roof, { at: [0, 30, -36], turn: Math.PI / 4, scale: [0.7, 1.6, 0.7] })
  return model
}

function ruins(): ModelBuilder {
  const model = createModel()
  for (const [i, [x, z]] of PLOTS.entries()) {
    const height = 4 + (i % 3) * 1.5
    model.box('Ash', [11, 0.2, 11], [x, 0.1, z], '#2b2826')
    model.box('Wall', [9, height, 0.6], [x, height / 2, z - 4.2], '#3d3733')
    model.box('Wall', [0.6, height / 2, 8], [x - 4.2, height / 4, z], '#3d3733')
  }
  model.box('Stump', [6, 12, 6], [0, 6, -36], '#3d3733')
  model.box('Barricade', [7, 2.5, 2], [0, 1.25, -4], '#4a3423')
  return model
}

/** A long valley, with a village at its end in two versions. */
export const village = (): [string, ModelBuilder][] =>
  Object.entries({ valley: valley(), village: houses(), ruins: ruins() })
