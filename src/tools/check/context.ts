import { readFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { BakedWorld } from '../../bake/bake-world.ts'
import { openFileStore } from '../../bake/file-store.ts'
import { bakeNavmesh } from '../../bake/navmesh/bake-navmesh.ts'
import { createRunner } from '../../bake/tasks.ts'
import type { SolidObject } from '../../bake/zone/placeables.ts'
import { agentSizeOf } from '../../format/body.ts'
import { createBoxTree } from '../../format/box-tree.ts'
import { isOn, startOf, withLinksOn } from '../../format/layers.ts'
import { boxDistance, extentOf, pointBox, union } from '../../format/space.ts'
import type { CheckContext, PlayerProfile } from './finding.ts'
import { GroundMap } from './ground-map.ts'
import { createTerrainReader } from './terrain.ts'

/** A world that ships no navmesh is given one, which stays in the cache. */
export async function withNavmesh(world: BakedWorld): Promise<BakedWorld> {
  if (world.manifest.navmesh) return world
  const { run, dispose } = createRunner()
  const { file } = await bakeNavmesh(
    world.zones,
    { agent: agentSizeOf({}), layers: world.settings.layers },
    { run, cache: { store: openFileStore(world.store), sectors: new Map() } },
  ).finally(dispose)
  return { ...world, manifest: { ...world.manifest, navmesh: file } }
}

/** The world as it is while `layers` are on. */
export function withLayers(world: BakedWorld, layers: readonly string[]): BakedWorld {
  const { manifest } = world
  const zones = world.zones.filter((zone) => isOn(zone, layers)).map((zone) => withLinksOn(zone, layers))
  const starting = manifest.layers && { ...manifest.layers, start: layers }
  return { ...world, zones, manifest: { ...manifest, start: startOf(manifest, layers), layers: starting } }
}

export function contextOf(world: BakedWorld, player: PlayerProfile): CheckContext {
  const zones = new Map(world.zones.map((zone) => [zone.id, zone]))
  let groundMap: Promise<GroundMap> | undefined
  return {
    ...player,
    world,
    zones,
    neighboursOf: ({ neighbours }) => neighbours.flatMap((id) => zones.get(id) ?? []),
    zonesWithin: createBoxTree(world.zones, ({ bounds, triggerBounds }) => union([bounds, triggerBounds])).near,
    readTerrain: createTerrainReader((file) => readFile(join(world.store, file))),
    groundMap() {
      groundMap ??= GroundMap.open(world)
      return groundMap
    },
    solidObjectAt(zone, position) {
      const objects: SolidObject[] = JSON.parse(readFileSync(join(world.store, zone.solidObjects), 'utf8'))
      const here = objects.filter(({ bounds }) => boxDistance(pointBox(position), bounds) < 0.3)
      return here.sort((a, b) => extentOf(a.bounds) - extentOf(b.bounds))[0]?.name
    },
    isIgnored({ code, zone }) {
      const { ignore, zones: files } = world.settings
      return ignore.includes(code) || files.get(zones.get(zone)?.source ?? zone)?.ignore?.includes(code) === true
    },
  }
}
