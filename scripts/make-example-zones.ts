// Writes the zones of the apps in examples/.
import { rmSync } from 'node:fs'
import { globSync } from 'tinyglobby'
import { courtyards } from './examples/courtyards.ts'
import { gallery } from './examples/gallery.ts'
import { guards } from './examples/guards.ts'
import { cliff, road, steps } from './examples/levels.ts'
import { ponds } from './examples/ponds.ts'
import { village } from './examples/village.ts'

const EXAMPLES = {
  tour: gallery,
  ecctrl: cliff,
  next: cliff,
  car: road,
  'side-on': steps,
  courtyards,
  village,
  guards,
  webgpu: ponds,
}

for (const [example, build] of Object.entries(EXAMPLES)) {
  const folder = `examples/${example}/zones`
  for (const model of globSync(`${folder}/**/*.glb`)) rmSync(model)
  for (const [name, model] of build()) await model.save(`${folder}/${name}.glb`)
}
