import { splitExportedName } from './exported-name.ts'

export type CollisionTag = 'nocol' | 'col' | 'convcol' | 'colonly' | 'convcolonly'

export type LinkKind = 'exit' | 'entrance' | 'prefab' | 'cutscene'

/** What an object's name and its `seamwalk` property say. */
export interface Tags {
  /** The name without its tags, and without what an editor added to tell copies apart. */
  base: string
  /** What tells it from its copies, such as `.001`. */
  copy: string
  collision?: CollisionTag
  role?: 'noimp' | 'trigger' | 'spawn'
  chunk?: 'cl' | 'bl'
  keep?: 'keep'
  /** A tag that counts only if it has a partner, and the name of the path, prefab or cutscene that it is about. */
  link?: { kind: LinkKind; name: string }
  /** Set on `UCX_Name_01` and its kin: the names that it may mean, likeliest first. */
  collisionFor?: string[]
  /** Words of the property that are no tag. */
  unknown: string[]
}

type Category = 'collision' | 'role' | 'chunk' | 'keep'

const CATEGORIES = new Map<string, Category>([
  ['nocol', 'collision'],
  ['col', 'collision'],
  ['convcol', 'collision'],
  ['colonly', 'collision'],
  ['convcolonly', 'collision'],
  ['noimp', 'role'],
  ['trigger', 'role'],
  ['spawn', 'role'],
  ['cl', 'chunk'],
  ['bl', 'chunk'],
  ['keep', 'keep'],
])

export const TAG_WORDS: readonly string[] = [...CATEGORIES.keys(), 'exit', 'entrance', 'prefab', 'cutscene']

/** Godot's tags also follow `_` and `$`. The others do not, since `Wheel_BL` and `Gun_Trigger` are ordinary names. */
const followsAnySeparator = (word: string): boolean => word === 'noimp' || CATEGORIES.get(word) === 'collision'

function linkOf(text: string): Tags['link'] {
  const [, name, kind] = /^(.*\S)\s*-(exit|entrance|prefab|cutscene)$/is.exec(text) ?? []
  return name ? { kind: kind.toLowerCase() as LinkKind, name: name.normalize().toLowerCase() } : undefined
}

export function parseTags(name: string, property?: unknown): Tags {
  const tags = parseName(name.trim())
  applyProperty(tags, String(property ?? ''))
  return tags
}

/** Lays a rule's tags over an object's own. Each takes the place only of the one in its category. */
export function applyRule(tags: Tags, text: string): void {
  const { link, ...given } = parseTags('', text)
  for (const category of new Set(CATEGORIES.values())) {
    const word = given[category]
    if (word) setTag(tags, word)
  }
  if (given.collision) tags.collisionFor = undefined
  tags.link = link ?? tags.link
}

function setTag(tags: Partial<Record<Category, string>>, word: string): void {
  tags[CATEGORIES.get(word) as Category] = word
}

function parseName(name: string): Tags {
  const { stem, copy } = splitExportedName(name)
  const tags: Tags = { base: stem.trimEnd(), copy, unknown: [] }
  // Takes tags off the end, one of each category at most.
  for (;;) {
    const [, rest, separator, last = ''] = /^(.*)([-_$])([a-z]+)$/is.exec(tags.base) ?? []
    const word = separator === '_' && last.toLowerCase() === 'collider' ? 'colonly' : last.toLowerCase()
    const category = CATEGORIES.get(word)
    if (!category || tags[category] || (separator !== '-' && !followsAnySeparator(word))) break
    setTag(tags, word)
    tags.base = rest.trimEnd()
  }
  if (tags.base.toLowerCase() === 'spawn') tags.role ??= 'spawn'
  tags.link = linkOf(tags.base)
  tags.collisionFor = targetsOfHull(tags)
  return tags
}

function targetsOfHull({ base, copy }: Tags): Tags['collisionFor'] {
  // Maya puts a namespace before the names of a referenced file.
  const [, namespace = '', target] = /^(.*:)?U(?:CX|BX|SP|CP)_(.+)$/is.exec(base) ?? []
  if (!target) return undefined
  return [target.replace(/_\d+$/, ''), target].flatMap((each) => [namespace + each + copy, namespace + each])
}

function applyProperty(tags: Tags, property: string): void {
  const phrases = property.split(/[\s,;]+/)
  const words = phrases
    .filter((phrase) => !linkOf(phrase))
    .flatMap((phrase) => phrase.toLowerCase().match(/[^$_-]+/g) ?? [])
  const known = words.filter((word) => CATEGORIES.has(word))
  // The property wins: if it says what the object is, the name no longer does.
  const link = phrases.map(linkOf).find(Boolean)
  if (link || known.some((word) => CATEGORIES.get(word) === 'collision' || CATEGORIES.get(word) === 'role')) {
    tags.collision = undefined
    tags.role = undefined
    tags.collisionFor = undefined
    tags.link = link
  }
  for (const word of known) setTag(tags, word)
  tags.unknown = words.filter((word) => !CATEGORIES.has(word))
}
