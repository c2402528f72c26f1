import type { Node } from '@gltf-transform/core'
import { Euler, MathUtils, Matrix4 } from 'three'
import { BAKED_KEY, type BakedNode } from '../../format/extras.ts'
import type { Marker } from '../../format/markers.ts'
import type { Vec3 } from '../../format/space.ts'
import { impliedOf } from '../extensions/implied.ts'
import { standingPointOf } from './inventory.ts'
import { positionOf, type SourceNode } from './source-node.ts'
import type { ZoneContents } from './zone-contents.ts'

/** Adding 0 turns -0 into 0. */
const rounded = (value: number): number => Math.round(value * 1e5) / 1e5 + 0

/** Blender before 3.2 gives a camera a node of its own, below the one that has its object's name and properties. */
function objectOfCamera(node: Node): Node {
  const parent = node.getParentNode()
  if (!node.getCamera() || !parent || parent.getMesh() || parent.getCamera()) return node
  const isMadeUp = ['', `${parent.getName()}_Orientation`, `Correction_${parent.getName()}`].includes(node.getName())
  return isMadeUp && parent.listChildren().length === 1 ? parent : node
}

function kindOf({ node, annotation }: SourceNode, joints: ReadonlySet<Node>): Marker['kind'] | null {
  if (annotation.role === 'spawn') return 'spawn'
  if (node.getCamera()) return 'camera'
  if (node.listChildren().some((child) => objectOfCamera(child) === node)) return null
  if (node.getMesh() || impliedOf(node).wasJoined) return null
  return node.getExtension('KHR_lights_punctual') || joints.has(node) ? null : 'empty'
}

function poseOf(source: SourceNode): Pick<Marker, 'position' | 'yaw' | 'pitch'> {
  const { role } = source.annotation
  if (role === 'spawn' || role === 'entrance') return { ...standingPointOf(source), pitch: 0 }
  const { x, y } = new Euler().setFromRotationMatrix(new Matrix4().extractRotation(source.matrix), 'YXZ')
  return { position: positionOf(source.matrix), yaw: y, pitch: x }
}

/** Those that the zone's model gives an app too. It leaves out extras that are not an object. */
function propertiesOf(node: Node): Marker['properties'] {
  const extras: unknown = node.getExtras()
  const entries = typeof extras === 'object' ? Object.entries(extras ?? {}) : []
  return Object.fromEntries(entries.filter(([key]) => key.toLowerCase() !== 'seamwalk' && key !== BAKED_KEY))
}

function fovOf(node: Node): number | undefined {
  const camera = node.getCamera()
  return camera?.getType() === 'perspective' ? rounded(MathUtils.radToDeg(camera.getYFov())) : undefined
}

/** The markers among the nodes that a zone's close-up names. */
export function markersOf({ id, placeables }: ZoneContents, joints: ReadonlySet<Node>): Marker[] {
  const sources = placeables.flatMap(({ kept, empty }) => empty ?? kept)
  return sources.flatMap((source) => {
    const { node } = source
    const kind = kindOf(source, joints)
    const object = objectOfCamera(node)
    if (!kind || !object.getName()) return []
    const { position, yaw, pitch } = poseOf(source)
    const pose = { position: position.map(rounded) as Vec3, yaw: rounded(yaw), pitch: rounded(pitch) }
    const cutscene = (node.getExtras()?.[BAKED_KEY] as BakedNode | undefined)?.cutscene
    return {
      kind,
      zone: id,
      name: object.getName(),
      properties: propertiesOf(object),
      ...pose,
      fov: fovOf(node),
      cutscene,
    }
  })
}
