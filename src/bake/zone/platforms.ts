// Finds the animated objects that are there to be stood on. The rest stay as they are, since a solid bird or door would
// push players about, and each moving solid costs time in every frame.
import type { Document, Material, Node } from '@gltf-transform/core'
import { MathUtils, type Matrix4, Quaternion, Vector3 } from 'three'
import { WALKABLE_NORMAL_Y } from '../../format/body.ts'
import { type Box, boxDistance, centreOf, distanceXZ, extentOf, pointBox, union, widthOf } from '../../format/space.ts'
import { groupBy } from '../group-by.ts'
import { type ClipMotion, motionOf, sweep } from './clip-motion.ts'
import { hasFloor } from './floor.ts'
import type { Inventory } from './inventory.ts'
import { boundsOfInstances, hasTriangles, type MeshInstance } from './mesh-instance.ts'
import { animatedNodesOf, jointsOf, meshInstancesOf, type SourceNode } from './source-node.ts'

/** An animated node, with the meshes that move as one with it. */
interface AnimatedSolid {
  source: SourceNode
  instances: MeshInstance[]
  bounds: Box
  motions: ClipMotion[]
}

/** Metres of floor that a player needs, and that a thing needs which turns on the spot, as a pickup does. */
const LEAST_FLOOR = 0.7
const LEAST_TURNTABLE = 1.4
/** What stays on the spot needs a floor that is twice its height, or this wide. */
const AMPLE_FLOOR = 3
/** What moves by fewer metres, or by less than half its width, stays on the spot. */
const LEAST_TRAVEL = 1.5
/** In radians a second. Fans and rotors turn faster. */
const FASTEST_TURN = MathUtils.degToRad(120)
const SLOWEST_TURN = 0.01
/** The seconds over which a speed is measured. */
const MOMENT = 0.01
/** By this share, a platform's size may change. */
const MOST_GROWTH = 0.05
/** A sheet that is thinner and wider than this, and stays on the spot, is water. */
const THICKEST_SHEET = 0.01
const WIDEST_SHEET = 20
/** Metres over which a player might jump or drop onto it. */
const REACH = 8

const FLUID = /^(clouds?|fog|mist|smoke|water|waves?|sea|ocean|river|lake|lava)$/i

/** By the last word, so that `WaterTaxi` and `Cloud platform` are not. */
const namesFluid = (name = ''): boolean => FLUID.test(name.match(/[A-Z]?[a-z]+|[A-Z]+/g)?.at(-1) ?? '')

function isSeeThrough(material: Material | null): boolean {
  if (material?.getExtension('KHR_materials_transmission')) return true
  if (!material || material.getAlphaMode() === 'OPAQUE') return false
  return material.getAlpha() < 1 || material.getBaseColorTexture() !== null
}

const isMorphed = (node: Node): boolean =>
  node
    .getMesh()
    ?.listPrimitives()
    .some((primitive) => primitive.listTargets().length > 0) ?? false

/** The meshes of a node that no tag has spoken for, and that could be solid. */
function undecidedIn(source: SourceNode): MeshInstance[] {
  const { node, annotation } = source
  if (annotation.collision || annotation.chunk?.side === 'bl') return []
  if (node.getSkin() || isMorphed(node) || namesFluid(node.getName())) return []
  return meshInstancesOf(source).filter(
    (each) => hasTriangles(each) && !each.isSea && !namesFluid(each.material?.getName()),
  )
}

function moversOf({ nodes, clips, placement }: Inventory, document: Document): AnimatedSolid[] {
  const animated = animatedNodesOf(document)
  const joints = jointsOf(document)
  const motions = clips.map((clip) => motionOf(clip, placement))
  const moverOf = (node: Node | null): Node | null =>
    !node || animated.has(node) ? node : moverOf(node.getParentNode())
  return [...groupBy(nodes.values(), ({ node }) => moverOf(node))].flatMap(([node, members]) => {
    // What hangs on a joint is a character's hat or shield.
    if (!node || members.some((each) => joints.has(each.node)) || namesFluid(node.getName())) return []
    const instances = members.flatMap(undecidedIn)
    if (instances.every(({ material }) => isSeeThrough(material))) return []
    const hasOwnColliders = members.some(({ annotation }) => annotation.collision?.endsWith('only'))
    if (hasOwnColliders) return []
    const source = nodes.get(node) as SourceNode
    return {
      source,
      instances,
      bounds: boundsOfInstances(instances),
      motions: motions.filter((each) => each.drives(node)),
    }
  })
}

function rotationOf(move: Matrix4): Quaternion {
  const rotation = new Quaternion()
  move.decompose(new Vector3(), rotation, new Vector3())
  return rotation.normalize()
}

/** The median, in radians a second, so that a tram which swings round at the end of its line is still slow. */
function turningSpeedOf(source: SourceNode, { times, moveAt }: ClipMotion): number {
  const speedAt = (time: number): number =>
    rotationOf(moveAt(source, time)).angleTo(rotationOf(moveAt(source, time + MOMENT))) / MOMENT
  return times.map(speedAt).sort((a, b) => a - b)[times.length >> 1]
}

/** It keeps its size, and is level enough to stand on for at least half of the time, as a drawbridge is. */
function isSteady(source: SourceNode, { times, moveAt }: ClipMotion): boolean {
  const moves = times.map((time) => moveAt(source, time))
  const keepsSize = (move: Matrix4): boolean =>
    new Vector3()
      .setFromMatrixScale(move)
      .toArray()
      .every((scale) => Math.abs(scale - 1) <= MOST_GROWTH)
  const isLevel = (move: Matrix4): boolean => move.elements[5] >= WALKABLE_NORMAL_Y
  return moves.every(keepsSize) && moves.filter(isLevel).length >= moves.length / 2
}

function canBeStoodOn({ source, instances, bounds, motions }: AnimatedSolid): boolean {
  if (widthOf(bounds) < LEAST_FLOOR || !motions.every((motion) => isSteady(source, motion))) return false
  const turningSpeed = Math.max(0, ...motions.map((motion) => turningSpeedOf(source, motion)))
  if (turningSpeed > FASTEST_TURN) return false
  const way = union(motions.map((motion) => sweep(pointBox(centreOf(bounds)), source, motion)))
  if (extentOf(way) >= Math.max(LEAST_TRAVEL, widthOf(bounds) / 2)) return hasFloor(instances, LEAST_FLOOR)

  const height = bounds.max[1] - bounds.min[1]
  // A sculpture that turns, or a tree that sways.
  if (height > widthOf(bounds)) return false
  if (height < THICKEST_SHEET && widthOf(bounds) > WIDEST_SHEET) return false
  const least = turningSpeed > SLOWEST_TURN ? LEAST_TURNTABLE : LEAST_FLOOR
  return hasFloor(instances, MathUtils.clamp(2 * height, least, AMPLE_FLOOR))
}

/** Leaves out those that stay high above the file's ground. One with no ground below it may be reached from another file. */
function withinReach(movers: readonly AnimatedSolid[], ground: readonly Box[]): AnimatedSolid[] {
  const ways = new Map(
    movers.map((each) => [
      each,
      union([each.bounds, ...each.motions.map((motion) => sweep(each.bounds, each.source, motion))]),
    ]),
  )
  const reached = new Map<AnimatedSolid, Box>()
  for (const [mover, way] of ways) {
    const isNearGround = ground.some((box) => boxDistance(box, way) <= REACH)
    if (isNearGround || !ground.some((box) => distanceXZ(box, way) === 0)) reached.set(mover, way)
  }
  // The loop also visits the platforms that it adds.
  for (const from of reached.values()) {
    for (const [mover, way] of ways) if (boxDistance(from, way) <= REACH) reached.set(mover, way)
  }
  return [...reached.keys()]
}

/** Makes the untagged platforms solid, and lists them among the applied tags. */
export function makePlatformsSolid(inventory: Inventory, document: Document): void {
  const movers = moversOf(inventory, document).filter(canBeStoodOn)
  if (movers.length === 0) return
  const solids = [...inventory.nodes.values()].flatMap(meshInstancesOf).filter(({ solid }) => solid)
  const starts = [...inventory.spawns, ...inventory.entrances].map(({ position }) => pointBox(position))
  for (const { source, instances } of withinReach(movers, [...solids.map(({ bounds }) => bounds), ...starts])) {
    for (const instance of instances) instance.solid = 'mesh'
    inventory.applied.col ??= []
    inventory.applied.col.push(source.node.getName())
  }
}
