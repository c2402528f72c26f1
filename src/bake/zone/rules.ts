import type { Document, Node, Primitive } from '@gltf-transform/core'
import { withoutDuplicateSuffix } from '../../format/names.ts'
import { impliedOf, imply } from '../extensions/implied.ts'
import { groupBy } from '../group-by.ts'
import { foldName } from '../read/resolve-uri.ts'
import { instancingOf } from './instances.ts'

/** Tags that world.json gives to the objects with a name, to the faces with a material, or to what has both. */
export interface Rule {
  name?: string
  material?: string
  tags: string
}

/** `*` stands for any text. A regular expression could take exponential time over many of them. */
function fits(pattern: string, text: string): boolean {
  const [first, ...rest] = pattern.split('*')
  const last = rest.pop()
  if (last === undefined) return text === first
  let at = text.startsWith(first) ? first.length : -1
  for (const part of rest) {
    const found = at < 0 ? -1 : text.indexOf(part, at)
    at = found < 0 ? -1 : found + part.length
  }
  return at >= 0 && text.slice(at).endsWith(last)
}

function matches(pattern: string | undefined, name: string | undefined): boolean {
  if (pattern === undefined) return true
  if (name === undefined) return false
  return [name, withoutDuplicateSuffix(name)].some((each) => fits(foldName(pattern), foldName(each)))
}

/** Moves some of a node's primitives into a child, which is named after their material. */
export function splitOff(document: Document, node: Node, primitives: readonly Primitive[]): Node {
  const taken = document.createMesh()
  const rest = node.getMesh()?.clone() ?? document.createMesh()
  for (const primitive of primitives) {
    taken.addPrimitive(primitive)
    rest.removePrimitive(primitive)
  }
  const child = document.createNode(primitives[0].getMaterial()?.getName()).setMesh(taken)
  child
    .setSkin(node.getSkin())
    .setWeights(node.getWeights())
    .setExtension('EXT_mesh_gpu_instancing', instancingOf(node))
  node.setMesh(rest.listPrimitives().length > 0 ? rest : null).addChild(child)
  return child
}

/** Returns the indices of the rules that matched something. */
export function applyRules(document: Document, rules: readonly Rule[]): number[] {
  const matched = new Set<Rule>()
  function give(node: Node, some: readonly Rule[]): void {
    for (const rule of some) matched.add(rule)
    if (some.length > 0) imply(node, { rules: [...some.map(({ tags }) => tags), ...(impliedOf(node).rules ?? [])] })
  }

  for (const node of rules.length > 0 ? document.getRoot().listNodes() : []) {
    const named = rules.filter(({ name }) => matches(name, node.getName()))
    const rulesOf = (primitive?: Primitive): Rule[] =>
      named.filter(({ material }) => matches(material, primitive?.getMaterial()?.getName()))
    const keyOf = (primitive?: Primitive): string =>
      rulesOf(primitive)
        .map((rule) => rules.indexOf(rule))
        .join()
    const groups = groupBy(node.getMesh()?.listPrimitives() ?? [], keyOf)
    // Tags pass to children, which a rule on a material does not mean.
    if (groups.size === 1 && node.listChildren().length === 0) {
      give(node, rulesOf(node.getMesh()?.listPrimitives()[0]))
      continue
    }
    give(node, rulesOf())
    groups.delete(keyOf())
    for (const primitives of groups.values()) give(splitOff(document, node, primitives), rulesOf(primitives[0]))
  }
  return [...matched].map((rule) => rules.indexOf(rule))
}
