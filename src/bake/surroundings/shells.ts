// Shells are the meshes that have the shape of a sky: spheres, domes, boxes and cylinders.
import { Vector3 } from 'three'
import type { Plane } from '../../format/convex.ts'
import { type Box, centreOf, extentOf, widthOf } from '../../format/space.ts'
import { boundsOfInstances, type MeshInstance } from '../zone/mesh-instance.ts'
import { type Face, sampleFaces, sampleOf, sumOf } from './faces.ts'

/** One convex surface, with no thickness, that is closed all round. Its top and its bottom may be open. */
export interface Shell {
  /** Some of its faces, measured from the centre of its bounds. */
  planes: Plane[]
  hasBottom: boolean
  /** Its faces are turned inwards, or have two sides. */
  isSeenFromInside: boolean
}

export interface FoundShell {
  members: MeshInstance[]
  shell: Shell
}

const FACES = { sampled: 400, kept: 128 }
const LEAST_WIDTH = 8
/** As a share of its width. A lower one is a fence. */
const LEAST_HEIGHT = 1 / 8
/** The meshes of one shell, such as the sides of a box, are at least this share of the size of its largest. */
const SAME_SIZE = 0.8
/** From each side, it covers this share of its bounds. A sphere covers 0.79, and a cone or half a wall 0.5. */
const LEAST_COVER = 0.62
/** A corner may lie this share of the shell's size outside a face, and this share of the faces may have such a corner. */
const CONVEX = { slack: 0.005, faults: 0.1 }

const centreIn = (bounds: Box): Vector3 => new Vector3(...centreOf(bounds))

/** A face's plane, measured from `centre` and facing away from it. */
function planeOf({ normal, centre: point }: Face, centre: Vector3): Plane {
  const offset = normal.dot(point) - normal.dot(centre)
  const sign = offset < 0 ? -1 : 1
  return [normal.x * sign, normal.y * sign, normal.z * sign, offset * sign]
}

/** Those of `instances` that lie on the convex hull of them all. */
function outermostOf(instances: readonly MeshInstance[], facesOf: (instance: MeshInstance) => Face[]): MeshInstance[] {
  const bounds = boundsOfInstances(instances)
  const centre = centreIn(bounds)
  const slack = extentOf(bounds) * CONVEX.slack
  const corners = instances
    .flatMap((instance) => sampleOf(facesOf(instance), Math.ceil(FACES.kept / instances.length)))
    .flatMap((face) => face.corners.map((corner) => corner.clone().sub(centre)))
  function isFault(face: Face): boolean {
    const [x, y, z, offset] = planeOf(face, centre)
    return corners.some((corner) => x * corner.x + y * corner.y + z * corner.z > offset + slack)
  }
  const areaOf = (faces: readonly Face[]): number => sumOf(faces, ({ area }) => area)
  return instances.filter((each) => areaOf(facesOf(each).filter(isFault)) <= areaOf(facesOf(each)) * CONVEX.faults)
}

/** The shell that some meshes on a convex hull make, if they make one. */
function shellOf(members: readonly MeshInstance[], facesOf: (instance: MeshInstance) => Face[]): Shell | null {
  const bounds = boundsOfInstances(members)
  const faces = members.flatMap(facesOf)
  const [width, height, depth] = bounds.max.map((value, axis) => value - bounds.min[axis])
  const isRoomy = Math.min(width, depth) >= widthOf(bounds) / 2 && height >= widthOf(bounds) * LEAST_HEIGHT
  if (!isRoomy || widthOf(bounds) < LEAST_WIDTH) return null
  const centre = centreIn(bounds)
  /** The area of the faces on one side, as it is seen along an axis. */
  const coverOf = (axis: number, side: number): number =>
    sumOf(faces, (face) => face.area * Math.max(0, side * planeOf(face, centre)[axis]))
  const isClosed = [-1, 1].every(
    (side) => coverOf(0, side) >= depth * height * LEAST_COVER && coverOf(2, side) >= width * height * LEAST_COVER,
  )
  if (!isClosed) return null
  const planes = sampleOf(faces, FACES.kept).map((face) => planeOf(face, centre))
  const inwards = faces.filter((face) => face.normal.dot(centre) > face.normal.dot(face.centre))
  return {
    planes: planes.filter(([, , , offset]) => offset > 0),
    hasBottom: coverOf(1, -1) > (width * depth) / 4,
    isSeenFromInside: inwards.length >= faces.length / 3 || members.some(({ material }) => material?.getDoubleSided()),
  }
}

/** The shells among some meshes, of which the largest come first. One shell may be several meshes. */
export function findShells(candidates: readonly MeshInstance[]): FoundShell[] {
  const sizeOf = ({ bounds }: MeshInstance): number => extentOf(bounds)
  const samples = new Map(candidates.map((instance) => [instance, sampleFaces(instance, FACES.sampled)]))
  const facesOf = (instance: MeshInstance): Face[] => samples.get(instance) as Face[]
  const left = new Set(candidates)
  const found: FoundShell[] = []

  function take(group: readonly MeshInstance[]): void {
    const members = outermostOf(group, facesOf)
    const shell = members.length > 0 && shellOf(members, facesOf)
    if (!shell) return
    found.push({ members, shell })
    for (const member of members) left.delete(member)
  }
  for (const first of left) {
    const alike = [...left].filter((other) => sizeOf(other) >= sizeOf(first) * SAME_SIZE)
    if (alike.length > 1) take(alike)
    if (left.has(first)) take([first])
    left.delete(first)
  }
  return found
}
