// Reads an element's IFC class from wherever its converter has left it.
import type { Material, Node, Property } from '@gltf-transform/core'

/** A `volume` is a room, a zone or the hole for a door: it has a shape, and nothing is built there. */
export type IfcKind = 'door' | 'volume' | 'other'

/** By prefix, which takes in `IfcDoorStandardCase`, `IfcDoorType`, and `IfcDoorFront` from a tool that drops slashes. */
const DOOR = /^ifcdoor/i
const VOLUME = /^ifc(space(?!heater)|opening|voidingfeature|virtualelement|spatialzone|externalspatial)/i
/** Containers, proxies and styles, which say nothing of what an element is. */
const UNINFORMATIVE = /^ifc(project|site|building|product|element|surface|material|shape|colour|presentation)/i

/** web-ifc gives a class as a number. */
const WEB_IFC_CLASSES = new Map([
  [395920057, 'IfcDoor'],
  [3242481149, 'IfcDoorStandardCase'],
  [3856911033, 'IfcSpace'],
  [3588315303, 'IfcOpeningElement'],
  [3079942009, 'IfcOpeningStandardCase'],
])

const CLASS_KEY = /^(ifc)?[_ ]?(type|class|entity|category)([_ ]?name)?$/i
const ID_KEY = /^(express_?id|global_?id|ifc_?guid)$/i
/** An IFC GUID, and IfcConvert's default name for an element. */
const ID_NAME = /^([0-3][\w$]{21}|product-[\da-f-]{36}.*)$/

function kindIn(text: string): IfcKind | undefined {
  const name = text.match(/(?<![a-z])ifc[a-z]{4,}/gi)?.find((each) => !UNINFORMATIVE.test(each))
  if (!name) return undefined
  if (DOOR.test(name)) return 'door'
  return VOLUME.test(name) ? 'volume' : 'other'
}

function kindInProperty([key, value]: [string, unknown]): IfcKind | undefined {
  if (!CLASS_KEY.test(key)) return undefined
  if (typeof value === 'number') return kindIn(WEB_IFC_CLASSES.get(value) ?? '')
  if (typeof value !== 'string') return undefined
  // FreeCAD writes `IfcType: "Opening Element"`.
  return kindIn(/^ifc/i.test(key) && !/^ifc/i.test(value) ? `Ifc${value.replaceAll(' ', '')}` : value)
}

const kindOn = (owner: Property | null): IfcKind | undefined =>
  owner ? (Object.entries(owner.getExtras()).map(kindInProperty).find(Boolean) ?? kindIn(owner.getName())) : undefined

/** What a node's children are, unless they have a class of their own. */
function kindBelow(node: Node | null): IfcKind | undefined {
  if (!node) return undefined
  const kind = kindOn(node) ?? kindOn(node.getMesh()) ?? kindBelow(node.getParentNode())
  // Below a room that has its own mesh is its furniture.
  return kind === 'volume' && node.getMesh() ? undefined : kind
}

export const kindOfNode = (node: Node): IfcKind | undefined =>
  kindOn(node) ?? kindOn(node.getMesh()) ?? kindBelow(node.getParentNode())

/** IfcOpenShell names the material of an element that has no style after its class. */
export const kindOfMaterial = (material: Material | null): IfcKind | undefined => kindOn(material)

/** The node, or the nearest above it, that has the id of an IFC element. */
export function elementOf(node: Node | null): Node | null {
  if (!node) return null
  const hasId = ID_NAME.test(node.getName()) || Object.keys(node.getExtras()).some((key) => ID_KEY.test(key))
  return hasId ? node : elementOf(node.getParentNode())
}
