// The world as a capture walks it: a tree of groups and zones, in files, of which it reads only those that it may see.
import { FACE_SIZE } from '../../format/cube.ts'
import { type Box, boxDistance, distanceXZ, pointBox, type Vec3 } from '../../format/space.ts'
import type { BakedZone } from '../bake-zone.ts'
import { parseCaptureMesh } from '../blockout/capture-mesh.ts'
import type { FileStore } from '../file-store.ts'
import { createRecentFiles } from './recent-files.ts'

export interface DistantZone {
  id: string
  bounds: Box
  captureMesh: string
}

interface DistantGroup extends Omit<DistantZone, 'id'> {
  /** Metres by which it differs from its zones' blockouts. */
  error: number
  /** The file of its parts. */
  parts: string
}

export type DistantPart = DistantZone | DistantGroup

/** The parts of a group, in memory. */
export interface GroupTree {
  groups: (GroupTree & Omit<DistantGroup, 'parts'>)[]
  zones: DistantZone[]
}

/** Where a region's sky is captured from, and which zones it leaves out. Those are the ones that `zonesNear` gives. */
export interface Outlook {
  eye: Vec3
  area: Box
  horizon: number
  /** Those that are left out although they lie beyond the horizon. */
  alsoNear: Omit<DistantZone, 'captureMesh'>[]
}

export const readCaptureMesh = createRecentFiles(parseCaptureMesh, 32)
export const readParts = createRecentFiles((bytes): DistantPart[] => JSON.parse(bytes.toString()), 2)

export const distantZoneOf = ({ id, bounds, captureMesh }: BakedZone): DistantZone => ({
  id,
  bounds,
  captureMesh: captureMesh as string,
})

/** Returns the file of a tree's largest parts. */
export function writeParts({ groups, zones }: GroupTree, store: FileStore): string {
  const parts: DistantPart[] = groups.map(({ bounds, captureMesh, error, ...below }) => ({
    bounds,
    captureMesh,
    error,
    parts: writeParts(below, store),
  }))
  return store.put(JSON.stringify(parts.concat(zones)), 'tree')
}

/** Whether it is a zone that the sky leaves out, or a group that may have one. */
export function isNear({ area, horizon, alsoNear }: Outlook, part: DistantPart): boolean {
  if (distanceXZ(area, part.bounds) <= horizon) return true
  return alsoNear.some(({ id, bounds }) => ('id' in part ? id === part.id : boxDistance(bounds, part.bounds) === 0))
}

export const distanceFromEye = ({ eye }: Outlook, { bounds }: DistantPart): number => boxDistance(pointBox(eye), bounds)

/** The metres that an average texel covers at a distance. */
export const texelAt = (distance: number): number => (distance * Math.PI) / 2 / FACE_SIZE
