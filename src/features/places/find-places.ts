import type { Marker, WorldApi, ZoneId } from '../../world/api/index.ts'

/** The named cameras of the layers that are on, but for cutscenes'. "Hall 2" comes before "Hall 10". */
export async function findPlaces(world: WorldApi): Promise<Marker<ZoneId>[]> {
  const { compare } = new Intl.Collator(undefined, { numeric: true })
  const cameras = await world.findMarkers({ kind: 'camera' })
  return cameras.filter(({ cutscene }) => cutscene === undefined).sort((a, b) => compare(a.name, b.name))
}
