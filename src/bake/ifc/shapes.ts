// Tells doors, openings and rooms by their shapes. By default, IfcConvert writes no class for an element with a style.
import type { Material, Node } from '@gltf-transform/core'
import { Matrix4, Ray, Triangle, Vector3 } from 'three'
import { CHARACTER } from '../../format/body.ts'
import { type Box, boxDistance, centreOf, distanceXZ, union } from '../../format/space.ts'
import { type Geometry, geometryOf, isSurface, positionsOnly, triangleCount } from '../mesh/geometry.ts'
import { boundsOf } from '../zone/mesh-instance.ts'
import type { IfcKind } from './classes.ts'

/** The meshes of one IFC element, in the file's coordinates. */
export interface IfcElement {
  parts: { geometry: Geometry; matrix: Matrix4; material: Material | null }[]
  bounds: Box
}

/** In metres, from a narrow door to a garage's. The depth takes in its frame and handles. */
const DOOR = { leastWidth: 0.55, mostWidth: 6, leastHeight: 1.7, mostHeight: 4.5, mostDepth: 0.7 }
/** The most that a wall or a slab is thick, and that an opening through one is deep. */
const THICKEST = 1.5
/** By this much, a door's trim may reach past its wall. */
const TRIM = 0.15
/** A room's volume over its surface is more than this many metres, and that of a pane of glass is far less. */
const LEAST_ROOM_DEPTH = 0.15
const AXES = [0, 1, 2]

export function elementFrom(nodes: readonly Node[]): IfcElement {
  const parts = nodes.flatMap((node) => {
    const matrix = new Matrix4().fromArray(node.getWorldMatrix())
    const surfaces = node.getMesh()?.listPrimitives().filter(isSurface) ?? []
    return surfaces.map((each) => ({ geometry: positionsOnly(geometryOf(each)), matrix, material: each.getMaterial() }))
  })
  return { parts, bounds: boundsIn({ parts }, new Matrix4()) }
}

const boundsIn = ({ parts }: Pick<IfcElement, 'parts'>, frame: Matrix4): Box =>
  union(parts.map(({ geometry, matrix }) => boundsOf(geometry, frame.clone().multiply(matrix))))

const sizeAlong = ({ min, max }: Box, axis: number): number => max[axis] - min[axis]

/** Yields the same object each time. */
function* trianglesIn({ parts }: IfcElement, frame: Matrix4): Generator<Triangle> {
  const triangle = new Triangle()
  for (const { geometry, matrix } of parts) {
    const toFrame = frame.clone().multiply(matrix)
    for (let i = 0; i < geometry.indices.length; i += 3) {
      for (const [k, corner] of [triangle.a, triangle.b, triangle.c].entries()) {
        corner.fromArray(geometry.attributes.POSITION.values, geometry.indices[i + k] * 3).applyMatrix4(toFrame)
      }
      yield triangle
    }
  }
}

/** Coordinates with their origin in the element, in which its largest upright face looks along Z. */
function frameOf(element: IfcElement): Matrix4 {
  const centred = new Matrix4().makeTranslation(new Vector3(...centreOf(element.bounds)).negate())
  const normal = new Vector3()
  let largest = { area: 0, yaw: 0 }
  for (const triangle of trianglesIn(element, centred)) {
    const area = triangle.getArea()
    const isUpright = Math.abs(triangle.getNormal(normal).y) < 0.1
    if (isUpright && area > largest.area) largest = { area, yaw: Math.atan2(normal.x, normal.z) }
  }
  return new Matrix4().makeRotationY(-largest.yaw).multiply(centred)
}

/** Whether `host` is a wall or a slab across `axis`, with a hole where `box` is. */
function hasHoleFor(host: IfcElement, box: Box, axis: number, frame: Matrix4): boolean {
  const around = boundsIn(host, frame)
  const covers = (each: number): boolean =>
    around.min[each] <= box.min[each] + TRIM && around.max[each] >= box.max[each] - TRIM
  const overlaps = around.min[axis] < box.max[axis] && around.max[axis] > box.min[axis]
  if (!overlaps || sizeAlong(around, axis) > THICKEST || !AXES.every((each) => each === axis || covers(each)))
    return false
  const origin = new Vector3(...centreOf(box)).setComponent(axis, around.min[axis] - 1)
  const ray = new Ray(origin, new Vector3().setComponent(axis, 1))
  const hit = new Vector3()
  for (const { a, b, c } of trianglesIn(host, frame)) if (ray.intersectTriangle(a, b, c, false, hit)) return false
  return true
}

/** A wall begins at its floor, unless it runs through several storeys. */
function isAtFloorLevel({ bounds }: IfcElement, wall: IfcElement, near: readonly IfcElement[]): boolean {
  const isLevel = (height: number): boolean => Math.abs(bounds.min[1] - height) <= CHARACTER.step
  const isFloor = ({ bounds: other }: IfcElement): boolean =>
    isLevel(other.max[1]) && sizeAlong(other, 1) < 1 && Math.min(sizeAlong(other, 0), sizeAlong(other, 2)) > THICKEST
  return isLevel(wall.bounds.min[1]) || near.some(isFloor)
}

function hasDoorSize(box: Box): boolean {
  const [width, height, depth] = AXES.map((axis) => sizeAlong(box, axis))
  const isWideEnough = width >= DOOR.leastWidth && width <= DOOR.mostWidth
  return isWideEnough && height >= DOOR.leastHeight && height <= DOOR.mostHeight && depth <= DOOR.mostDepth
}

/** IfcOpenShell writes an opening as a box with the material of what has neither a style nor a well-known class. */
const isUnstyledBox = ({ parts }: IfcElement): boolean =>
  parts.length === 1 && triangleCount(parts[0].geometry) === 12 && parts[0].material?.getName() === 'DefaultMaterial'

/** A room is a see-through prism that one could stand in. */
function isRoom(element: IfcElement, frame: Matrix4): boolean {
  const height = sizeAlong(element.bounds, 1)
  if (height < CHARACTER.height || element.parts.some(({ material }) => material?.getAlphaMode() !== 'BLEND'))
    return false
  const normal = new Vector3()
  let surface = 0
  let floorAndCeiling = 0
  let signedVolume = 0
  for (const triangle of trianglesIn(element, frame)) {
    const area = triangle.getArea()
    surface += area
    if (Math.abs(triangle.getNormal(normal).y) > 0.999) floorAndCeiling += area
    signedVolume += (area * normal.dot(triangle.a)) / 3
  }
  const volume = Math.abs(signedVolume)
  return volume > LEAST_ROOM_DEPTH * surface && floorAndCeiling * height > 0.9 * volume
}

/** `elementsNear` searches its file, on the map. */
export function kindByShape(element: IfcElement, elementsNear: (area: Box, distance: number) => IfcElement[]): IfcKind {
  const frame = frameOf(element)
  if (isRoom(element, frame)) return 'volume'
  const box = boundsIn(element, frame)
  if (!hasDoorSize(box) && !isUnstyledBox(element)) return 'other'
  const near = elementsNear(element.bounds, CHARACTER.step).filter(
    (other) => other !== element && boxDistance(other.bounds, element.bounds) <= CHARACTER.step,
  )
  const hosts = near.filter((other) => distanceXZ(other.bounds, element.bounds) === 0)

  const cutsThrough = (host: IfcElement, axis: number): boolean =>
    sizeAlong(box, axis) <= THICKEST &&
    sizeAlong(box, axis) >= sizeAlong(boundsIn(host, frame), axis) - 0.001 &&
    hasHoleFor(host, box, axis, frame)
  if (isUnstyledBox(element) && hosts.some((host) => AXES.some((axis) => cutsThrough(host, axis)))) return 'volume'
  const isDoorIn = (wall: IfcElement): boolean => isAtFloorLevel(element, wall, near) && hasHoleFor(wall, box, 2, frame)
  return hasDoorSize(box) && hosts.some(isDoorIn) ? 'door' : 'other'
}
