import type { Animation, AnimationSampler, Node } from '@gltf-transform/core'
import {
  Box3,
  type Interpolant,
  LinearInterpolant,
  Matrix4,
  Quaternion,
  QuaternionLinearInterpolant,
  Vector3,
} from 'three'
import { type Box, emptyBox, union } from '../../format/space.ts'
import { floatsOf } from '../mesh/geometry.ts'
import type { Inventory } from './inventory.ts'
import type { MeshInstance } from './mesh-instance.ts'
import type { SourceNode } from './source-node.ts'

/** What one clip drives of each node, by glTF's name for it. */
type Tracks = Map<Node, Record<string, Interpolant>>

/** Each clip is looked at this many times. A trigger's margin covers what lies between. */
const SAMPLES = 64

/** A step or a spline is taken for straight lines between its keys. */
function interpolantOf(sampler: AnimationSampler, size: number): Interpolant | null {
  const input = sampler.getInput()
  const output = sampler.getOutput()
  if (!input || !output) return null
  const isSpline = sampler.getInterpolation() === 'CUBICSPLINE'
  const values = floatsOf(output).filter((_, i) => !isSpline || Math.floor(i / size) % 3 === 1)
  return new (size === 4 ? QuaternionLinearInterpolant : LinearInterpolant)(floatsOf(input), values, size)
}

function tracksOf(clip: Animation): Tracks {
  const tracks: Tracks = new Map()
  for (const channel of clip.listChannels()) {
    const node = channel.getTargetNode()
    const path = channel.getTargetPath()
    const sampler = channel.getSampler()
    if (!node || !sampler || !path || path === 'weights') continue
    const interpolant = interpolantOf(sampler, path === 'rotation' ? 4 : 3)
    if (interpolant) tracks.set(node, { ...tracks.get(node), [path]: interpolant })
  }
  return tracks
}

function worldMatrixAt(node: Node | null, time: number, tracks: Tracks, placement: Matrix4): Matrix4 {
  if (!node) return placement
  const { translation, rotation, scale } = tracks.get(node) ?? {}
  const local = new Matrix4().compose(
    new Vector3().fromArray(translation?.evaluate(time) ?? node.getTranslation()),
    new Quaternion().fromArray(rotation?.evaluate(time) ?? node.getRotation()),
    new Vector3().fromArray(scale?.evaluate(time) ?? node.getScale()),
  )
  return local.premultiply(worldMatrixAt(node.getParentNode(), time, tracks, placement))
}

const isDriven = (node: Node | null, tracks: Tracks): boolean =>
  node !== null && (tracks.has(node) || isDriven(node.getParentNode(), tracks))

/** The bounds of all the places to which clips take solid meshes. Empty if they move none. */
export function sweptBoundsOf(instances: readonly MeshInstance[], inventory: Inventory): Box {
  const solids = instances.filter(({ solid, node }) => solid && !node.getSkin())
  let swept = emptyBox()
  for (const tracks of inventory.clips.map(tracksOf)) {
    const interpolants = [...tracks.values()].flatMap((each) => Object.values(each))
    const duration = interpolants.reduce((most, each) => Math.max(most, each.parameterPositions.at(-1) ?? 0), 0)
    for (const { node, bounds } of solids.filter((instance) => isDriven(instance.node, tracks))) {
      const fromRest = (inventory.nodes.get(node) as SourceNode).matrix.clone().invert()
      for (let i = 0; i <= SAMPLES; i++) {
        const move = worldMatrixAt(node, (duration * i) / SAMPLES, tracks, inventory.placement).multiply(fromRest)
        const { min, max } = new Box3().setFromArray([...bounds.min, ...bounds.max]).applyMatrix4(move)
        swept = union([swept, { min: min.toArray(), max: max.toArray() }])
      }
    }
  }
  return swept
}
