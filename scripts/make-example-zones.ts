// Writes the zones of the apps in examples/.
import { rmSync } from 'node:fs'
import { courtyards } from './examples/courtyards.ts'
import { gallery } from './examples/gallery.ts'
import { cliff, road, steps } from './examples/levels.ts'

const EXAMPLES = { tour: gallery, ecctrl: cliff, next: cliff, car: road, 'side-on': steps, courtyards }

for (const [example, build] of Object.entries(EXAMPLES)) {
  const folder = `examples/${example}/zones`
  rmSync(folder, { recursive: true, force: true })
  for (const [name, model] of build()) await model.save(`${folder}/${name}.glb`)
}
