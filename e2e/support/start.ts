import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { openFileStore } from '../../dist/bake/file-store.js'
import { searchAreaOf } from '../../dist/bake/start/choose-start.js'
import { heightFieldOf } from '../../dist/bake/start/find-place.js'
import { walkableOf } from '../../dist/bake/start/walkable.js'
import { entriesOf } from './sites.ts'

/** The size of the ground that can be walked to from a site's start, as a share of its largest connected ground. */
export async function groundAtStart(site) {
  const world = join(site.folder, 'site/world')
  const { position } = JSON.parse(readFileSync(join(world, 'seamwalk.json'), 'utf8')).start
  // So many triangles ask for the finest grid.
  const all = Object.values(entriesOf(site)).map((zone) => ({ ...zone, triangles: 1e5 }))
  const { area, zones } = searchAreaOf(all, position)
  const { grounds, floorAt } = walkableOf(
    await heightFieldOf(zones, area, [0, 0, 0], openFileStore(join(world, 'files'))),
  )
  return (floorAt(position)?.ground.length ?? 0) / grounds[0].length
}
