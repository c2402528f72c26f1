import type { Document, Node } from '@gltf-transform/core'
import { MathUtils, Matrix4, Vector3 } from 'three'
import { type Box, cornersOf, grow, pointBox, union, type Vec3 } from '../../format/space.ts'
import { BakeError } from '../bake-error.ts'
import { LIMITS } from '../limits.ts'
import { isSurface, transformPoints, triangleCount } from '../mesh/geometry.ts'
import type { FileSettings } from '../settings.ts'
import { type Annotation, type Annotations, annotate } from './annotate.ts'
import { markCutscenes } from './cutscenes.ts'
import { boundsOf, createGeometryReader, IDENTITY, instancesOf, instancingOf, type Part, posed } from './parts.ts'

/** One node of the source, placed in the world. */
export interface Thing {
  node: Node
  note: Annotation
  matrix: Matrix4
  /** Its mesh's primitives, once for each instance. */
  instances: Part[][]
  /** It cannot be merged: it is animated or skinned, or is a light, a camera, points or lines. */
  special: boolean
}

export interface Spawn {
  position: Vec3
  yaw: number
}

/** With the name of the object that it came from. */
export type Named<What> = What & { object: string }

/** What a source file holds, in world coordinates. */
export interface Inventory extends Pick<Annotations, 'applied' | 'warnings'> {
  things: Map<Node, Thing>
  roots: Node[]
  /** From world.json. */
  placement: Matrix4
  /** The points of each authored trigger. */
  triggers: Float32Array[]
  spawns: Named<Spawn>[]
  exits: Named<{ path: string; points: Float32Array }>[]
  entrances: Named<Spawn & { path: string }>[]
  cutscenes: { name: string; points: Float32Array; camera: Node }[]
}

export const partsOf = (thing: Thing): Part[] => thing.instances.flat()

export const positionOf = ({ elements }: Matrix4): Vec3 => [elements[12], elements[13], elements[14]]

export const boundsOfThing = (thing: Thing): Box => {
  const parts = partsOf(thing)
  return parts.length > 0 ? union(parts.map((part) => part.bounds)) : pointBox(positionOf(thing.matrix))
}

function placementOf({ position = [0, 0, 0], rotationY = 0, scale = 1 }: FileSettings): Matrix4 {
  return new Matrix4()
    .makeRotationY(MathUtils.degToRad(rotationY))
    .scale(new Vector3(scale, scale, scale))
    .setPosition(...position)
}

function solidityOf({ collision, chunk }: Annotation, byDefault: boolean): Part['solid'] {
  if (chunk?.side === 'bl' || collision === 'nocol') return null
  if (collision) return collision.startsWith('conv') ? 'hull' : 'mesh'
  return byDefault ? 'mesh' : null
}

export function isSpecial(node: Node): boolean {
  const primitives = node.getMesh()?.listPrimitives() ?? []
  const custom = instancingOf(node)
    ?.listSemantics()
    .some((name) => name.startsWith('_'))
  return (
    Boolean(node.getSkin() || node.getCamera() || node.getExtension('KHR_lights_punctual') || custom) ||
    primitives.some((primitive) => !isSurface(primitive) || primitive.listTargets().length > 0)
  )
}

function spawnOf(thing: Thing): Spawn {
  const [x, y, z] = positionOf(thing.matrix)
  const { elements } = thing.matrix
  // A spawn that is a solid mesh is a pad to stand on.
  const top = partsOf(thing).some((part) => part.solid) ? boundsOfThing(thing).max[1] : y
  return { position: [x, top, z], yaw: Math.atan2(elements[8], elements[10]) }
}

export function rootsOf(document: Document): Node[] {
  const root = document.getRoot()
  return (
    (root.getDefaultScene() ?? root.listScenes()[0])?.listChildren() ??
    root.listNodes().filter((node) => !node.getParentNode())
  )
}

export function takeInventory(
  document: Document,
  settings: FileSettings,
  label: string,
  paired: readonly string[],
): Inventory {
  const [root, roots] = [document.getRoot(), rootsOf(document)]
  const cameras = markCutscenes(document, roots)
  const partnered = [...paired, ...[...cameras.keys()].map((name) => `${name}-cutscene`)]
  const { nodes, applied, warnings } = annotate(roots, new Set(partnered))
  const placement = placementOf(settings)
  const inventory: Inventory = {
    things: new Map(),
    roots,
    placement,
    triggers: [],
    spawns: [],
    exits: [],
    entrances: [],
    cutscenes: [],
    applied,
    warnings,
  }
  const readGeometry = createGeometryReader()

  const matrices = new Map<Node, Matrix4>()
  function worldOf(node: Node): Matrix4 {
    const parent = node.getParentNode()
    const matrix =
      matrices.get(node) ?? new Matrix4().fromArray(node.getMatrix()).premultiply(parent ? worldOf(parent) : placement)
    matrices.set(node, matrix)
    return matrix
  }
  const animated = new Set(
    root.listAnimations().flatMap((clip) => clip.listChannels().map((channel) => channel.getTargetNode())),
  )
  const joints = new Set(root.listSkins().flatMap((skin) => skin.listJoints()))
  const moving = new Set<Node | null>()
  let triangles = 0

  for (const [node, note] of nodes) {
    const matrix = worldOf(node)
    const primitives = node.getMesh()?.listPrimitives() ?? []
    if (animated.has(node) || node.getSkin() || moving.has(node.getParentNode())) moving.add(node)
    const special = animated.has(node) || joints.has(node) || isSpecial(node)
    const thing: Thing = { node, note, matrix, instances: [], special }
    inventory.things.set(node, thing)

    const [object, path] = [node.getName(), note.path ?? '']
    if (note.role === 'trigger' || note.role === 'exit' || note.role === 'cutscene') {
      const own = primitives.flatMap((primitive) => [...readGeometry(primitive).geometry.attributes.POSITION.values])
      const points = transformPoints(
        Float32Array.from(own.length > 0 ? own : cornersOf(grow(pointBox([0, 0, 0]), 1))),
        matrix,
      )
      const camera = note.role === 'cutscene' && cameras.get(path)
      if (camera) inventory.cutscenes.push({ name: path, points, camera })
      else if (note.role === 'exit') inventory.exits.push({ object, path, points })
      else inventory.triggers.push(points)
      continue
    }
    const solid = solidityOf(note, settings.collide === 'all' && !moving.has(node))
    const drawn = note.collision?.endsWith('only') ? null : note.chunk?.side === 'bl' ? 'blockout' : 'static'
    const instances = primitives.length > 0 ? instancesOf(node) : []
    triangles +=
      instances.length * primitives.reduce((sum, each) => sum + triangleCount(readGeometry(each).geometry), 0)
    if (triangles > LIMITS.triangles) {
      throw new BakeError(
        `${label} places over ${LIMITS.triangles} triangles, which is the limit. Export it as several files.`,
      )
    }
    thing.instances = instances.map((instance) =>
      primitives.map((primitive): Part => {
        const source = readGeometry(primitive)
        const pose = posed(node, primitive, source.geometry, worldOf)
        const at = pose
          ? { geometry: pose, hash: null, matrix: IDENTITY }
          : { ...source, matrix: matrix.clone().multiply(instance) }
        return { ...at, bounds: boundsOf(at.geometry, at.matrix), material: primitive.getMaterial(), drawn, solid }
      }),
    )
    const { min, max } = boundsOfThing(thing)
    if (![...min, ...max].every((value) => Math.abs(value) <= LIMITS.reach)) {
      throw new BakeError(
        `${label}: "${node.getName()}" lies over ${LIMITS.reach} m from the origin. Move it, or set "scale".`,
      )
    }
    if (note.role === 'spawn') inventory.spawns.push({ object, ...spawnOf(thing) })
    if (note.role === 'entrance') inventory.entrances.push({ object, path, ...spawnOf(thing) })
  }
  return inventory
}
