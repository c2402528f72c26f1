import type { Json } from './json.ts'
import { hashOf } from './names.ts'
import type { PackIndex } from './pack.ts'
import type { Vec3 } from './space.ts'

/** A named empty, camera or spawn of a zone. It is also a pose, which `travel` takes. */
export interface Marker<Id extends string = string> {
  kind: 'empty' | 'camera' | 'spawn'
  zone: Id
  /** That of its zone. */
  layer?: string
  /** As it was exported. */
  name: string
  /** Its custom properties. */
  properties: Record<string, Json>
  /** Where it was exported, in the world. */
  position: Vec3
  /** Radians about Y; 0 faces -Z. */
  yaw: number
  /** Radians upwards. */
  pitch: number
  /** Of a perspective camera: degrees from the bottom of the picture to its top, as three has it. */
  fov?: number
  /** Of a camera: the cutscene that is seen through it. */
  cutscene?: string
}

/** Says which files hold the markers that a look-up could want. */
export interface MarkerDirectory {
  /** Files of `Marker` lists; `markerSlot` says which holds a name. */
  slots: string[]
  /** Each custom property, with the slots in which some marker has it. */
  properties: [name: string, slots: number[]][]
  /** A file of all the cameras once more, if there are any, since every visit to the viewer asks for them. */
  cameras?: string
  /** For its slots. */
  packs: PackIndex
}

/** All that a selector may leave off the end of a name: tags, and Blender's `.001`. */
const ENDINGS = /([-_$](nocol|(conv)?col(only)?)|-(keep|prefab|spawn|cl)|\.\d{3,})+$/

/** Which of `slots` files holds a name. It is the same for all names that one selector matches. */
export const markerSlot = (name: string, slots: number): number =>
  hashOf(name.normalize().toLowerCase().replace(ENDINGS, '')) % slots
