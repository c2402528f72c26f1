import type { Document, Node, Primitive } from '@gltf-transform/core'
import { createBoxTree } from '../../format/box-tree.ts'
import { impliedOf, imply } from '../extensions/implied.ts'
import { groupBy } from '../group-by.ts'
import { tagsOf } from '../zone/annotate.ts'
import { splitOff } from '../zone/rules.ts'
import { elementOf, type IfcKind, kindOfMaterial, kindOfNode } from './classes.ts'
import { elementFrom, kindByShape } from './shapes.ts'

const IFC_GENERATOR = /ifc|xeokit/i

const primitivesOf = (node: Node): Primitive[] => node.getMesh()?.listPrimitives() ?? []

const hasClass = (node: Node): boolean =>
  kindOfNode(node) !== undefined || primitivesOf(node).every((each) => kindOfMaterial(each.getMaterial()))

/** The kinds of the nodes that come from IFC, and have no class. */
function kindsByShape(nodes: readonly Node[], generator: string): Map<Node, IfcKind> {
  const kinds = new Map<Node, IfcKind>()
  const fromIfc = IFC_GENERATOR.test(generator) ? nodes : nodes.filter(elementOf)
  if (fromIfc.every(hasClass)) return kinds
  const groups = [...groupBy(fromIfc, (node) => elementOf(node) ?? node).values()]
  const elements = groups.map(elementFrom)
  const built = elements.filter(({ parts }) => parts.length > 0)
  const elementsNear = createBoxTree(built, ({ bounds }) => bounds).near
  for (const [i, group] of groups.entries()) {
    if (group.every(hasClass) || elements[i].parts.length === 0) continue
    const kind = kindByShape(elements[i], elementsNear)
    if (kind !== 'other') for (const node of group) kinds.set(node, kind)
  }
  return kinds
}

const selfAndAncestors = (node: Node | null): Node[] => (node ? [node, ...selfAndAncestors(node.getParentNode())] : [])

/** Whether a tag or a rule has said how the node is solid, or has another use for its mesh. */
function isTagged(node: Node): boolean {
  const { role, link, collisionFor } = tagsOf(node)
  return Boolean(role || link || collisionFor) || selfAndAncestors(node).some((each) => tagsOf(each).collision)
}

function open(document: Document, node: Node, primitives: readonly Primitive[], kind: 'door' | 'volume'): void {
  // A tag would pass to the node's children, and to its other faces.
  const isWhole = primitives.length === primitivesOf(node).length && node.listChildren().length === 0
  const part = isWhole ? node : splitOff(document, node, primitives)
  if (kind === 'volume' && !tagsOf(node).keep) part.setMesh(null)
  else imply(part, { rules: ['nocol', ...(impliedOf(part).rules ?? [])] })
}

/** Lets players through the doors of a building from IFC, and takes out its rooms' and openings' volumes. */
export function openBuilding(document: Document, generator: string): void {
  const nodes = document
    .getRoot()
    .listNodes()
    .filter((node) => node.getMesh())
  const byShape = kindsByShape(nodes, generator)
  // All are read before any is changed, since a node's kind depends on whether its parent has a mesh.
  const kinds = nodes.map((node) => kindOfNode(node) ?? byShape.get(node))
  for (const [i, node] of nodes.entries()) {
    const kindOf = (primitive: Primitive): IfcKind | undefined => kinds[i] ?? kindOfMaterial(primitive.getMaterial())
    for (const [kind, primitives] of groupBy(primitivesOf(node), kindOf)) {
      if ((kind === 'door' || kind === 'volume') && !isTagged(node)) open(document, node, primitives, kind)
    }
  }
}
