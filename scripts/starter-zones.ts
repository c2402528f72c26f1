import { join } from 'node:path'
import { Color } from 'three'
import { createModel } from './art/model.ts'
import { noise, oak, seeded, terrain } from './art/nature.ts'

/** Three fields in a row, so that a new app has something to stream. */
export async function writeStarterZones(folder: string): Promise<void> {
  const land = {
    height: (x: number, z: number): number => 3 * noise(x / 30, z / 30),
    colour: (x: number, _: number, z: number): Color =>
      new Color('#6a9a48').lerp(new Color('#a8b860'), noise(x / 20, z / 20)),
  }
  for (const [i, name] of ['field', 'grove', 'wood'].entries()) {
    const [model, random] = [createModel(), seeded(i)]
    const paint = model.material('#fff')
    model.add('Ground', model.mesh(terrain(land, 0, -80 * i, 80, 20), paint))
    if (i === 0) model.add('Start-spawn', null, { at: [0, land.height(0, 0), 0] })
    const tree = model.mesh(oak(), paint)
    for (let k = 0; k < 6 + 12 * i; k++) {
      const [x, z] = [(6 + 30 * random()) * (k % 2 ? 1 : -1), 70 * random() - 35 - 80 * i]
      model.add(`Oak.${100 + k}`, tree, { at: [x, land.height(x, z) - 0.2, z], turn: 6 * random() })
    }
    await model.save(join(folder, `${name}.glb`))
  }
}
