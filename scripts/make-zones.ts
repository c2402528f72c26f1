// Writes the demo's island: zones/ but for its world.json, the scenes in modes/, and src/apps/demo/assets.
import { mkdirSync, rmSync } from 'node:fs'
import { mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js'
import { hash } from './art/nature.ts'
import { person } from './island/figures.ts'
import { writeMusic, writeSounds } from './island/music.ts'
import { writeCharts, writeGrounds } from './island/pictures.ts'
import { buildCoast } from './island/places/coast.ts'
import { buildCountry } from './island/places/country.ts'
import { buildHeights, DECK_LEVEL } from './island/places/heights.ts'
import { buildVillage } from './island/places/village.ts'
import { DECK, ZONES } from './island/plan.ts'
import { makePrefabs } from './island/prefabs.ts'
import { buildRides } from './island/rides/index.ts'
import { scatter } from './island/scatter.ts'
import { writeScenes } from './island/scenes.ts'
import { join, lump, move, polar, times } from './island/shapes.ts'
import { createSite, onGround, towards } from './island/site.ts'
import { createStudio } from './island/studio.ts'
import { layGround } from './island/terrain.ts'

const ASSETS = 'src/apps/demo/assets'

const site = createSite()
for (const { id, at, facing } of ZONES) {
  // A spawn faces -Z.
  site.zone(id).add('Start-spawn', null, {
    at: at === DECK ? [at[0], DECK_LEVEL, at[1]] : onGround(at),
    turn: towards(facing, at),
  })
  site.clear(at, 3)
}
for (const build of [buildVillage, buildCountry, buildRides, buildCoast, buildHeights, scatter, layGround]) build(site)
rmSync('zones/prefabs', { recursive: true, force: true })
for (const [id, studio] of site.zones) await studio.save(`zones/${id}.glb`)
for (const [name, studio] of makePrefabs()) await studio.save(`zones/prefabs/${name}.glb`)
await writeGrounds('zones/ground')
writeMusic('zones/music')
await writeScenes('modes')

mkdirSync(ASSETS, { recursive: true })
await writeCharts(site, ASSETS)
writeSounds(ASSETS)
await person({ coat: '#e8603c', skin: '#eab890', hair: '#5a3a28', pack: true }).save(`${ASSETS}/hero.glb`)
const sky = createStudio()
const clouds = times(26, (n) => {
  const puffs = times(5, (i) =>
    lump(
      [1.3, 0.55 + 0.3 * (2 - Math.abs(i - 2)), 1],
      '#fff',
      [i - 2, 0.25 * (2 - Math.abs(i - 2)), hash(n, i) - 0.5],
      1,
      0.15,
    ),
  )
  return move(puffs, polar(n * 2.4, 320 + 58 * n, 210 + 130 * hash(n, 9)), n, 16 + n * 1.4)
})
sky.add('Clouds', sky.mesh(mergeVertices(join(clouds).deleteAttribute('normal').deleteAttribute('color'))))
await sky.save(`${ASSETS}/clouds.glb`)
