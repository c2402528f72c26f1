import type { Node } from '@gltf-transform/core'
import { suggestion } from '../bake-error.ts'
import { type CollisionTag, parseTags, TAG_WORDS, type Tags } from './tags.ts'

/** What a node is, once tags have passed to children and found their partners. */
export interface Annotation {
  collision?: CollisionTag
  role?: 'trigger' | 'spawn' | 'exit' | 'entrance' | 'cutscene'
  /** The name of the path that an exit or an entrance belongs to, or of a cutscene. */
  path?: string
  /** The authored chunk that it belongs to. */
  chunk?: { name: string; side: 'cl' | 'bl' }
  /** It is tagged `keep`, or carries custom properties. */
  keep: boolean
}

export interface Annotations {
  /** Every node that is not left out, parents first. */
  nodes: Map<Node, Annotation>
  /** The names of the objects to which each tag was applied. */
  applied: Record<string, string[]>
  warnings: string[]
}

export const tagsOf = (node: Node): Tags =>
  parseTags(node.getName(), Object.entries(node.getExtras()).find(([key]) => key.toLowerCase() === 'seamwalk')?.[1])

const hasProperties = (extras: object): boolean => Object.keys(extras).some((key) => key.toLowerCase() !== 'seamwalk')

const fullName = ({ base, copy }: Tags): string => (base + copy).toLowerCase()

/** `paired` holds the exits, entrances and cutscenes that have a partner, as `name-exit` and so on. */
export function annotate(roots: readonly Node[], paired: ReadonlySet<string>): Annotations {
  const result: Annotations = { nodes: new Map(), applied: {}, warnings: [] }
  const apply = (tag: string, node: Node): void => {
    result.applied[tag] ??= []
    result.applied[tag].push(node.getName())
  }
  const tagged = new Map<Node, Tags>()
  function read(node: Node): void {
    const tags = tagsOf(node)
    for (const word of tags.unknown) {
      result.warnings.push(
        `"${node.getName()}": "${word}" in its seamwalk property is no tag.${suggestion(word, TAG_WORDS)}`,
      )
    }
    if (tags.role === 'noimp') {
      apply('noimp', node)
      return
    }
    tagged.set(node, tags)
    node.listChildren().forEach(read)
  }
  roots.forEach(read)

  const all = [...tagged.values()]
  const names = new Set(all.filter((tags) => !tags.collisionFor).map(fullName))
  const replaced = new Set<string>()
  for (const [node, { collisionFor }] of tagged) {
    if (!collisionFor) continue
    const target = collisionFor.map((name) => name.toLowerCase()).find((name) => names.has(name))
    if (target) replaced.add(target)
    else
      result.warnings.push(
        `"${node.getName()}" is solid, but there is no "${collisionFor[0]}" whose collision it replaces.`,
      )
  }
  const [closeups, blockouts] = ['cl', 'bl'].map(
    (side) => new Set(all.filter(({ chunk }) => chunk === side).map(fullName)),
  )

  function chunkOf(node: Node, tags: Tags): Annotation['chunk'] {
    if (!tags.chunk) return undefined
    // `Rock-CL.001` pairs with `Rock-BL.001`, or else joins the pair that it was copied from.
    const name = [fullName(tags), tags.base.toLowerCase()].find((each) => closeups.has(each) && blockouts.has(each))
    if (name !== undefined) {
      apply(tags.chunk.toUpperCase(), node)
      return { name: `authored:${name}`, side: tags.chunk }
    }
    const partner = `${tags.base}-${tags.chunk === 'cl' ? 'BL' : 'CL'}`
    result.warnings.push(`"${node.getName()}" has no "${partner}", so it stays an ordinary object.`)
    return undefined
  }

  function visit(node: Node, inherited: Pick<Annotation, 'collision' | 'chunk'>): void {
    const tags = tagged.get(node)
    if (!tags) return
    const end = tags.link && paired.has(`${tags.link.name}-${tags.link.kind}`) ? tags.link : undefined
    const role = (end?.kind ?? tags.role) as Annotation['role']
    if (tags.link?.kind === 'cutscene' && !end) {
      const cause = `has no animated camera or clip called "${tags.link.name}"`
      result.warnings.push(`"${node.getName()}" ${cause}, so it stays an ordinary object.`)
    }
    for (const tag of [tags.collisionFor ? 'UCX' : tags.collision, role, tags.keep]) if (tag) apply(tag, node)
    const passed = {
      collision: tags.collisionFor ? 'convcolonly' : (tags.collision ?? inherited.collision),
      chunk: chunkOf(node, tags) ?? inherited.chunk,
    }
    const own = replaced.has(fullName(tags)) && !tags.collisionFor ? { ...passed, collision: 'nocol' as const } : passed
    const keep =
      Boolean(tags.keep) || hasProperties(node.getExtras()) || hasProperties(node.getMesh()?.getExtras() ?? {})
    result.nodes.set(node, { ...own, role, path: end?.name, keep })
    // An empty stands for its children, so a hull that replaces its collision replaces theirs.
    for (const child of node.listChildren()) visit(child, node.getMesh() ? passed : own)
  }
  for (const root of roots) visit(root, {})
  return result
}
