import type { Node } from '@gltf-transform/core'
import type { Visibility } from '@gltf-transform/extensions'
import { suggestion } from '../bake-error.ts'
import { impliedOf } from '../extensions/implied.ts'
import { findLevels, type LevelNode } from './authored-levels.ts'
import { applyRule, type CollisionTag, parseTags, TAG_WORDS, type Tags } from './tags.ts'

/** What a node is, once tags have passed to children and found their partners. */
export interface Annotation {
  collision?: CollisionTag
  role?: 'trigger' | 'spawn' | 'exit' | 'entrance' | 'cutscene'
  /** The name of the path that an exit or an entrance belongs to, or of a cutscene. */
  path?: string
  /** The authored chunk that it belongs to. */
  chunk?: { name: string; side: 'cl' | 'bl' }
  /** The authored level that it is, or is below. */
  level?: LevelNode
  /** It is exported as invisible, or is below a node that is. */
  isHidden: boolean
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

export function tagsOf(node: Node): Tags {
  const property = Object.entries(node.getExtras()).find(([key]) => key.toLowerCase() === 'seamwalk')
  const tags = parseTags(node.getName(), property?.[1])
  const { isSpawn, rules = [] } = impliedOf(node)
  if (isSpawn) tags.role ??= 'spawn'
  for (const rule of rules) applyRule(tags, rule)
  return tags
}

export const isInvisible = (node: Node): boolean =>
  node.getExtension<Visibility>('KHR_node_visibility')?.getVisible() === false

const hasProperties = (extras: object): boolean => Object.keys(extras).some((key) => key.toLowerCase() !== 'seamwalk')

const fullName = ({ base, copy }: Tags): string => (base + copy).toLowerCase()

/** `paired` holds the exits, entrances and cutscenes that have a partner, as `name-exit` and so on. */
export function annotate(roots: readonly Node[], paired: ReadonlySet<string>): Annotations {
  const result: Annotations = { nodes: new Map(), applied: {}, warnings: [] }
  const tagged = readTags(roots, result)
  const replaced = namesReplacedByHulls(tagged, result)
  const pairedChunks = namesOfPairedChunks([...tagged.values()])
  const levels = findLevels(tagged)

  function visit(node: Node, inherited: Pick<Annotation, 'collision' | 'chunk' | 'level' | 'isHidden'>): void {
    const tags = tagged.get(node)
    if (!tags) return
    const link = pairedLinkOf(node, tags, paired, result)
    const role = (link?.kind ?? tags.role) as Annotation['role']
    for (const tag of [tags.collisionFor ? 'UCX' : tags.collision, role, tags.keep, levels.has(node) && 'LOD']) {
      if (tag) recordTag(result, tag, node)
    }
    const passed = {
      collision: tags.collisionFor ? 'convcolonly' : (tags.collision ?? inherited.collision),
      chunk: chunkOf(node, tags, pairedChunks, result) ?? inherited.chunk,
      // The levels of a part of a coarser level are no finer than that.
      level: inherited.level?.rank ? inherited.level : (levels.get(node) ?? inherited.level),
      isHidden: inherited.isHidden || isInvisible(node),
    }
    const hasColliders = impliedOf(node).hasColliders && !tags.collision
    const isReplaced = hasColliders || (replaced.has(fullName(tags)) && !tags.collisionFor)
    const own = isReplaced ? { ...passed, collision: 'nocol' as const } : passed
    const keep =
      Boolean(tags.keep) || hasProperties(node.getExtras()) || hasProperties(node.getMesh()?.getExtras() ?? {})
    result.nodes.set(node, { ...own, role, path: link?.name, keep })
    // An empty stands for its children, so a hull that replaces its collision replaces theirs.
    for (const child of node.listChildren()) visit(child, node.getMesh() ? passed : own)
  }
  for (const root of roots) visit(root, { isHidden: false })
  return result
}

function recordTag({ applied }: Annotations, tag: string, node: Node): void {
  applied[tag] ??= []
  applied[tag].push(node.getName())
}

/** The tags of every node that `noimp` does not leave out. */
function readTags(roots: readonly Node[], result: Annotations): Map<Node, Tags> {
  const tagged = new Map<Node, Tags>()
  function read(node: Node): void {
    const tags = tagsOf(node)
    for (const word of tags.unknown) {
      result.warnings.push(
        `"${node.getName()}": "${word}" in its seamwalk property is no tag.${suggestion(word, TAG_WORDS)}`,
      )
    }
    if (tags.role === 'noimp') {
      recordTag(result, 'noimp', node)
      return
    }
    tagged.set(node, tags)
    node.listChildren().forEach(read)
  }
  roots.forEach(read)
  return tagged
}

/** The full names of the objects whose collision a `UCX_` hull replaces. */
function namesReplacedByHulls(tagged: ReadonlyMap<Node, Tags>, { warnings }: Annotations): Set<string> {
  const names = new Set([...tagged.values()].filter((tags) => !tags.collisionFor).map(fullName))
  const replaced = new Set<string>()
  for (const [node, { collisionFor }] of tagged) {
    if (!collisionFor) continue
    const target = collisionFor.map((name) => name.toLowerCase()).find((name) => names.has(name))
    if (target) replaced.add(target)
    else
      warnings.push(`"${node.getName()}" is solid, but there is no "${collisionFor[0]}" whose collision it replaces.`)
  }
  return replaced
}

/** The full names that have both a `-CL` and a `-BL`. */
function namesOfPairedChunks(all: readonly Tags[]): Set<string> {
  const closeups = all.filter(({ chunk }) => chunk === 'cl').map(fullName)
  const blockouts = new Set(all.filter(({ chunk }) => chunk === 'bl').map(fullName))
  return new Set(closeups.filter((name) => blockouts.has(name)))
}

function pairedLinkOf(
  node: Node,
  { link }: Tags,
  paired: ReadonlySet<string>,
  { warnings }: Annotations,
): Tags['link'] {
  if (!link || paired.has(`${link.name}-${link.kind}`)) return link
  if (link.kind === 'cutscene') {
    const cause = `has no animated camera or clip called "${link.name}"`
    warnings.push(`"${node.getName()}" ${cause}, so it stays an ordinary object.`)
  }
  return undefined
}

function chunkOf(node: Node, tags: Tags, pairedChunks: ReadonlySet<string>, result: Annotations): Annotation['chunk'] {
  if (!tags.chunk) return undefined
  // `Rock-CL.001` pairs with `Rock-BL.001`, or else joins the pair that it was copied from.
  const name = [fullName(tags), tags.base.toLowerCase()].find((each) => pairedChunks.has(each))
  if (name !== undefined) {
    recordTag(result, tags.chunk.toUpperCase(), node)
    return { name: `authored:${name}`, side: tags.chunk }
  }
  const partner = `${tags.base}-${tags.chunk === 'cl' ? 'BL' : 'CL'}`
  result.warnings.push(`"${node.getName()}" has no "${partner}", so it stays an ordinary object.`)
  return undefined
}
