// Where a file's clips take its nodes.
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
import { type Box, union } from '../../format/space.ts'
import { floatsOf } from '../mesh/geometry.ts'
import type { SourceNode } from './source-node.ts'

export interface ClipMotion {
  /** Evenly spaced, from the clip's start to its end. */
  times: number[]
  /** Whether the clip moves the node, or one above it. */
  drives(node: Node): boolean
  /** The transform that takes a node from where it is at rest to where it is at `time`, in world coordinates. */
  moveAt(source: SourceNode, time: number): Matrix4
}

/** What one clip drives of each node, by glTF's name for it. */
type Tracks = Map<Node, Record<string, Interpolant>>

/** Each clip is looked at this many times. */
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

/** `placement` is the transform that world.json gives the file. */
export function motionOf(clip: Animation, placement: Matrix4): ClipMotion {
  const tracks = tracksOf(clip)
  const interpolants = [...tracks.values()].flatMap((each) => Object.values(each))
  const duration = interpolants.reduce((most, each) => Math.max(most, each.parameterPositions.at(-1) ?? 0), 0)
  return {
    times: Array.from({ length: SAMPLES + 1 }, (_, i) => (duration * i) / SAMPLES),
    drives: (node) => isDriven(node, tracks),
    moveAt: ({ node, matrix }, time) => worldMatrixAt(node, time, tracks, placement).multiply(matrix.clone().invert()),
  }
}

/** The bounds of all the places to which a clip takes `bounds`, which move with `source`. */
export function sweep(bounds: Box, source: SourceNode, motion: ClipMotion): Box {
  const atRest = new Box3().setFromArray([...bounds.min, ...bounds.max])
  const boxes = motion.times.map((time) => atRest.clone().applyMatrix4(motion.moveAt(source, time)))
  return union(boxes.map(({ min, max }) => ({ min: min.toArray(), max: max.toArray() })))
}
