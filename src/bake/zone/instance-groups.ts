// Grass and the like. A million copies of a light mesh are too many to be an object each, so those that lie together
// are one mesh instance, and stay packed numbers until they are written.
import type { Node } from '@gltf-transform/core'
import { Matrix4, Vector3 } from 'three'
import { type Box, emptyBox } from '../../format/space.ts'
import { addToGroup } from '../group-by.ts'
import type { Geometry } from '../mesh/geometry.ts'
import { isUnsheared } from '../mesh/transform.ts'
import { createInstanceReader } from './instances.ts'
import type { MeshInstance } from './mesh-instance.ts'

export type PlacedCopies = Pick<MeshInstance, 'matrix' | 'instanceGroup'>

/** A node with fewer instances has an object for each. */
const LEAST_COPIES = 4000
/** The side of the cubes in which copies are gathered. No automatic cell is smaller. */
const CUBE = 8

/** Under such a matrix, no copy is sheared or mirrored however it is turned. */
const isEven = (matrix: Matrix4): boolean =>
  matrix.determinant() > 0 &&
  isUnsheared(matrix.clone().multiply(new Matrix4().makeRotationAxis(new Vector3(1, 2, 3).normalize(), 1)))

/** Gathers the instances of a node, whose world matrix is `frame`. Null if they are few, or some cannot be instanced as they are. */
export function instanceGroupsOf(node: Node, frame: Matrix4): PlacedCopies[] | null {
  const { count, read, hasPositiveScales } = createInstanceReader(node)
  if (count < LEAST_COPIES || !hasPositiveScales || !isEven(frame)) return null
  const cubes = new Map<string, number[]>()
  const matrix = new Matrix4()
  const point = new Vector3()
  for (let i = 0; i < count; i++) {
    const { x, y, z } = point.setFromMatrixPosition(read(i, matrix)).applyMatrix4(frame).divideScalar(CUBE).floor()
    addToGroup(cubes, `${x} ${y} ${z}`, i)
  }
  return [...cubes.values()].map((members) => ({
    matrix: read(members[0], new Matrix4()).premultiply(frame),
    instanceGroup: { members, read },
  }))
}

export const copyCountOf = ({ instanceGroup }: Pick<MeshInstance, 'instanceGroup'>): number =>
  instanceGroup?.members.length ?? 1

/** Calls `visit` with the matrix of every `stride`th copy. That matrix is used again for the next. */
export function forEachCopy(
  { matrix, instanceGroup }: PlacedCopies,
  visit: (matrix: Matrix4) => void,
  stride = 1,
): void {
  if (!instanceGroup) {
    visit(matrix)
    return
  }
  const { members, read } = instanceGroup
  const frame = read(members[0], new Matrix4()).invert().premultiply(matrix)
  const copy = new Matrix4()
  for (let i = 0; i < members.length; i += stride) visit(read(members[i], copy).premultiply(frame))
}

/** The same copies, in instance groups of at most `most`. */
export function splitInstanceGroup<Placed extends PlacedCopies>(placed: Placed, most: number): Placed[] {
  const { matrix, instanceGroup } = placed
  if (!instanceGroup || instanceGroup.members.length <= most) return [placed]
  const frame = instanceGroup.read(instanceGroup.members[0], new Matrix4()).invert().premultiply(matrix)
  return Array.from({ length: Math.ceil(instanceGroup.members.length / most) }, (_, i) => {
    const members = instanceGroup.members.slice(i * most, (i + 1) * most)
    return {
      ...placed,
      matrix: instanceGroup.read(members[0], new Matrix4()).premultiply(frame),
      instanceGroup: { ...instanceGroup, members },
    }
  })
}

export function boundsOfCopies({ attributes }: Geometry, placed: PlacedCopies): Box {
  const { values } = attributes.POSITION
  const { min, max } = emptyBox()
  forEachCopy(placed, ({ elements: m }) => {
    for (let i = 0; i < values.length; i += 3) {
      for (let axis = 0; axis < 3; axis++) {
        const value = m[axis] * values[i] + m[axis + 4] * values[i + 1] + m[axis + 8] * values[i + 2] + m[axis + 12]
        if (value < min[axis]) min[axis] = value
        if (value > max[axis]) max[axis] = value
      }
    }
  })
  return { min, max }
}

/** Gives each copy an instance of its own; or, where they are over `most` in all, an even share of them, each with a weight. */
export function withCopiesApart(instances: readonly MeshInstance[], most = Infinity): MeshInstance[] {
  const copies = instances.reduce((sum, each) => sum + (each.instanceGroup ? copyCountOf(each) : 0), 0)
  const stride = Math.max(1, Math.ceil(copies / most))
  const apart: MeshInstance[] = []
  for (const instance of instances) {
    if (!instance.instanceGroup) {
      apart.push(instance)
      continue
    }
    const weight = copyCountOf(instance) / Math.ceil(copyCountOf(instance) / stride)
    function add(matrix: Matrix4): void {
      const bounds = boundsOfCopies(instance.geometry, { matrix })
      apart.push({ ...instance, matrix: matrix.clone(), bounds, instanceGroup: undefined, weight })
    }
    forEachCopy(instance, add, stride)
  }
  return apart
}
