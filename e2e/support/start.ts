import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { Grounds } from '../../dist/bake/navmesh/grounds.js'
import { searchAreaOf } from '../../dist/bake/start/choose-start.js'
import { createColliderProbe } from '../../dist/bake/start/surfaces.js'
import { surveyGrounds } from '../../dist/bake/start/survey.js'
import { entriesOf, filesAt, manifestOf } from './sites.ts'

/** The size of the ground that can be walked to from a site's start, as a share of its largest connected ground. */
export async function groundAtStart(site) {
  const { start, navmesh } = manifestOf(site)
  const store = new Map(readdirSync(join(site.folder, 'site/world/files')).flatMap((file) => [...filesAt(site, file)]))
  // With no place busier than another, the area lies around the start.
  const all = Object.values(entriesOf(site)).map((zone) => ({ ...zone, triangles: 0 }))
  const { area, zones } = searchAreaOf(all, start.position)
  const grounds = await Grounds.open(navmesh, store, { within: area })
  const surveyed = await surveyGrounds(grounds, area, zones, await createColliderProbe(zones, [0, 0, 0], store))
  const sizes = new Map(surveyed.map(({ ground, points, isInside }) => [ground, isInside ? 0 : points.length]))
  const [own] = await grounds.near(start.position)
  return (sizes.get(own?.ground) ?? 0) / Math.max(...sizes.values())
}
