import { boundsOfTrigger, type Exit, FILES_FOLDER, MANIFEST_FILE, type ZoneEntry } from '../format/manifest.ts'
import { type Box, boxDistance, centreOf, distance, distanceXZ, pointBox, type Vec3 } from '../format/space.ts'
import { type HeadlessNavigation, openNavigation } from '../navigation/open-navigation.ts'
import type { WholeIndex } from './whole-index.ts'

/** An exit is walked into from ground within this many metres of it. */
const BESIDE_EXIT = 2

/** Null for a world that has no navmesh. */
export async function navigationOf(
  { manifest, manifestFile, read }: Pick<WholeIndex, 'manifest' | 'manifestFile' | 'read'>,
  layers: readonly string[],
): Promise<HeadlessNavigation | null> {
  if (!manifest.navmesh) return null
  const readPath = async (path: string): Promise<Uint8Array> =>
    path === MANIFEST_FILE ? manifestFile : read(path.slice(FILES_FOLDER.length + 1))
  return openNavigation(readPath, { layers })
}

/** No route leads into an exit, so it ends at one of these: the middle of its floor, or of a side. */
export function placesAtExit({ volume }: Exit): Vec3[] {
  const { min, max } = boundsOfTrigger(volume)
  const [x, y, z] = centreOf({ min, max })
  const places = [
    [x, z],
    [min[0], z],
    [max[0], z],
    [x, min[2]],
    [x, max[2]],
  ]
  return [min[1], y].flatMap((height) => places.map(([across, along]): Vec3 => [across, height, along]))
}

function takesPath(route: readonly Vec3[], exits: readonly Exit[]): boolean {
  return exits.some(({ volume, to }) =>
    route.some(
      (point, i) =>
        i > 0 &&
        distance(point, to.position) < BESIDE_EXIT &&
        boxDistance(pointBox(route[i - 1]), boundsOfTrigger(volume)) < BESIDE_EXIT,
    ),
  )
}

/** The route to the first of `goals` that can be walked to within `zones`, which are those that are loaded. Null if there is none. */
export async function routeWithin(
  navigation: HeadlessNavigation,
  from: Vec3,
  goals: readonly Vec3[],
  zones: readonly ZoneEntry[],
): Promise<Vec3[] | null> {
  const solids = zones.flatMap(({ solid }): Box[] => (solid ? [solid] : []))
  const exits = zones.flatMap((zone) => zone.exits ?? [])
  const isLoaded = (point: Vec3): boolean => solids.some((solid) => distanceXZ(pointBox(point), solid) < 1)
  for (const goal of goals) {
    const route = await navigation.findRoute(from, goal, { nearest: true })
    if (route?.every(isLoaded) && !takesPath(route, exits)) return route
  }
  return null
}
