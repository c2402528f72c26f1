import { Color, SphereGeometry } from 'three'
import { createModel, type ModelBuilder } from '../art/model.ts'
import { noise, pine, seeded, terrain } from '../art/nature.ts'

type Zones = [string, ModelBuilder][]

function plantPines(
  model: ModelBuilder,
  count: number,
  place: (random: () => number, i: number) => [number, number, number],
): void {
  const random = seeded(count)
  const tree = model.mesh(pine(), model.material('#fff'))
  for (let i = 0; i < count; i++) model.add(`Pine.${100 + i}`, tree, { at: place(random, i), turn: 6 * random() })
}

/** A yard, a lift at the foot of a cliff, and a terrace on top. */
export function cliff(): Zones {
  const yard = createModel()
  yard.box('Ground', [60, 1, 60], [0, -0.5, 10], '#7a9a5a')
  yard.add('Start-spawn', null, { at: [0, 0, -8] })
  const lift = yard.box('Lift-col', [5, 0.3, 5], [0, -0.1, -17.5], '#d9b44a')
  // It waits at each end for a quarter of the time.
  const heightAt = (share: number): number => (share === 0.5 || share === 0.75 ? 7.87 : -0.1)
  yard.animate('Lift', 14, 5, [[lift, 'translation', (share) => [0, heightAt(share), -17.5]]])
  plantPines(yard, 16, (random, i) => [(8 + 18 * random()) * (i % 2 ? 1 : -1), 0, 50 * random() - 16])

  const terrace = createModel()
  terrace.box('Cliff', [60, 9, 60], [0, 3.4, -50], '#9a9083')
  terrace.box('Lawn', [60, 0.1, 60], [0, 7.95, -50], '#86a862')
  plantPines(terrace, 20, (random, i) => [(6 + 20 * random()) * (i % 2 ? 1 : -1), 8, -24 - 50 * random()])
  return [
    ['yard', yard],
    ['terrace', terrace],
  ]
}

/** A kilometre of road along -Z, through low hills. */
export function road(): Zones {
  const height = (x: number, z: number): number =>
    Math.min(1, Math.max(0, Math.abs(x) - 10) / 30) * 14 * noise(x / 40, z / 40)
  const colour = (x: number, _: number, z: number): Color =>
    new Color('#6a9a48').lerp(new Color('#a8b860'), noise(x / 20, z / 20))
  return Array.from({ length: 8 }, (_, i) => {
    const model = createModel()
    const middle = -128 * i
    model.add('Land', model.mesh(terrain({ height, colour }, 0, middle, 128, 16), model.material('#fff')))
    model.box('Road-nocol', [12, 0.06, 128], [0, 0, middle], '#55565a')
    for (let z = -60; z < 64; z += 8) model.box('Line-nocol', [0.25, 0.1, 3], [0, 0, middle + z], '#eee')
    if (i === 0) model.add('Start-spawn', null, { at: [3, 0, 40] })
    plantPines(model, 14 + i, (random, k) => {
      const x = (14 + 40 * random()) * (k % 2 ? 1 : -1)
      const z = middle + 120 * random() - 60
      return [x, height(x, z) - 0.8, z]
    })
    return [`stretch ${i + 1}`, model]
  })
}

/** Steps that climb to the right, in screens of 40 by 30 m, each before a backdrop of its own. */
export function steps(): Zones {
  const screens = new Map<string, ModelBuilder>()
  function screenAt(x: number, y: number, layer: string): ModelBuilder {
    const name = `${layer}/${Math.floor(x / 40)}_${Math.floor(y / 30)}`
    const model = screens.get(name) ?? createModel()
    screens.set(name, model)
    return model
  }
  screenAt(0, 0, 'front').add('Start-spawn', null, { at: [4, 6, 0] })
  const random = seeded(3)
  for (let i = 0; i < 30; i++) {
    const x = 5 + 10 * i
    const top = 6 + 2 * i
    const front = screenAt(x, top, 'front')
    front.box('Rock', [10, 14, 3], [x, top - 7.3, 0], i % 2 ? '#8a6f55' : '#7d644c')
    front.box('Grass', [10, 0.3, 3], [x, top - 0.15, 0], '#6fae4e')
    const back = screenAt(x, top, 'back')
    const hill = back.mesh(new SphereGeometry(8 + 4 * random(), 24, 12), back.material(i % 2 ? '#8fb8a8' : '#a3c6b8'))
    back.add('Hill-nocol', hill, { at: [x, top - 6, -40 - 9 * random()] })
  }
  return [...screens]
}
