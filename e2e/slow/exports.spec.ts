import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { difference } from '../support/pictures.ts'
import { CORPUS, expect, test } from '../support/test.ts'

const KINDS = [
  'far-origin',
  'hidden-node',
  'lod-names',
  'collider-names',
  'lightmap',
  'mask-in-alpha',
  'khr-meshopt',
  'animation-pointer',
  'lift',
]

test.skip(!CORPUS, 'needs SEAMWALK_CORPUS')

for (const kind of KINDS) {
  test(`${kind} looks like its plain twin, and is walked as its case says`, async ({ publish, world }) => {
    const folder = join(CORPUS, 'exports')
    const {
      camera,
      target,
      offset = [0, 0, 0],
      walkTo,
      result,
    } = JSON.parse(readFileSync(join(folder, 'cases.json'), 'utf8'))[kind]
    const moved = (point) => point.map((value, axis) => value + offset[axis])
    // With shadows, which are the first to suffer far from the origin.
    const query = kind === 'far-origin' ? 'ui=0' : undefined
    await world.open(await publish(join(folder, kind, 'plain')), query)
    const plain = await world.picture(camera, target)
    await world.open(await publish(join(folder, kind, 'exported')), query)
    expect(await difference(await world.picture(moved(camera), moved(target)), plain)).toBeLessThan(0.01)
    if (walkTo) expect(await world.walkTo(moved(walkTo), 4)).toBe(result)
  })
}
