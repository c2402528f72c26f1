import type { MovableSolid, Switch } from '../../format/navmesh.ts'
import { type Box, centreOf, originNear, type Vec3 } from '../../format/space.ts'
import type { FileStore } from '../file-store.ts'
import { type Geometry, joined } from '../mesh/geometry.ts'
import { createObjectColliderReader } from '../read/read-colliders.ts'
import { roughShapeOf } from '../zone/heavily-instanced.ts'
import type { MovableSolidRecord } from '../zone/movable-solids.ts'

/** What the navmesh needs of a zone. */
export interface SolidSource {
  id: string
  file: string
  layer?: string
  /** The file of its colliders. */
  colliders: string
  /** The file of its `MovableSolidRecord`s. */
  movableSolids?: string
  /** The part of the map for which it is used. */
  area: Box
}

/** A zone's static colliders, or those of one addressable object. */
export interface Solid extends Pick<SolidSource, 'layer' | 'area'> {
  /** It is measured from `origin`. */
  geometry: Geometry
  origin: Vec3
  switch?: Switch & { object: MovableSolid }
}

export function createSolidReader(store: FileStore): (zone: SolidSource) => Promise<Solid[]> {
  const readByObject = createObjectColliderReader(async (file) => store.get(file), roughShapeOf)
  return async ({ id, file, layer, colliders, movableSolids, area }) => {
    const origin = originNear(centreOf(area))
    const byObject = await readByObject({ file: colliders, colliders }, origin)
    const records: MovableSolidRecord[] = movableSolids ? JSON.parse(String(store.get(movableSolids))) : []
    const solids = records.flatMap(({ objectIds, ...object }): Solid[] => {
      const geometries = objectIds.flatMap((objectId) => byObject.get(objectId) ?? [])
      for (const objectId of objectIds) byObject.delete(objectId)
      const own = { id: `${id}/${objectIds[0]}`, object: { zone: id, file, ...object } }
      return geometries.length > 0 ? [{ geometry: joined(geometries), origin, layer, area, switch: own }] : []
    })
    const rest = [...byObject.values()].flat()
    return rest.length > 0 ? [{ geometry: joined(rest), origin, layer, area }, ...solids] : solids
  }
}
