// Writes the demo's island: zones/ but for its world.json, the scenes in modes/, and src/apps/demo/assets.
import { mkdirSync, rmSync } from 'node:fs'
import { clouds } from './island/clouds.ts'
import { hero, walkers } from './island/figures.ts'
import { writeMusic, writeSounds } from './island/music.ts'
import { writeCharts } from './island/pictures.ts'
import { buildBeacon } from './island/places/beacon.ts'
import { buildCoast } from './island/places/coast.ts'
import { buildCountry } from './island/places/country.ts'
import { buildHeights, DECK_LEVEL } from './island/places/heights.ts'
import { buildInn } from './island/places/inn.ts'
import { buildRuins } from './island/places/ruins.ts'
import { buildVillage } from './island/places/village.ts'
import { DECK, ZONES } from './island/plan.ts'
import { makePrefabs, WALKERS } from './island/prefabs.ts'
import { buildRides } from './island/rides/index.ts'
import { scatter } from './island/scatter.ts'
import { writeScenes } from './island/scenes.ts'
import { createSite, onGround, towards } from './island/site.ts'
import { writeGrounds, writeSurfaces } from './island/surfaces/maps.ts'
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
for (const build of [buildVillage, buildCountry, buildRuins, buildRides, buildCoast, buildHeights, scatter, layGround])
  build(site)
buildBeacon(site)
await buildInn(site, 'zones/inn-light.jpg')
rmSync('zones/prefabs', { recursive: true, force: true })
for (const [id, studio] of site.zones) await studio.save(`zones/${id}.glb`)
for (const [name, studio] of makePrefabs()) await studio.save(`zones/prefabs/${name}.glb`)
await writeSurfaces()
await writeGrounds('zones/ground')
writeMusic('zones/music')
await writeScenes('modes')

mkdirSync(ASSETS, { recursive: true })
await writeCharts(site, ASSETS)
writeSounds(ASSETS)
await hero({ coat: '#e8603c', skin: '#eab890', hair: '#5a3a28', pack: true }).save(`${ASSETS}/hero.glb`)
await walkers(WALKERS).save(`${ASSETS}/walkers.glb`)
await clouds().save(`${ASSETS}/clouds.glb`)
