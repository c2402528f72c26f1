import { distance as editDistance } from 'fastest-levenshtein'
import type { Start } from '../../format/manifest.ts'
import { type Box, extentOf, union, type Vec3 } from '../../format/space.ts'
import type { FindingCode } from '../finding-codes.ts'
import type { StoredImage } from '../image/store-images.ts'
import { tagsOf } from './annotate.ts'
import { type Inventory, meshInstancesIn } from './inventory.ts'
import { scaleHint } from './scale-hint.ts'
import { meshInstancesOf, positionOf, type SourceNode } from './source-node.ts'
import { TAG_WORDS } from './tags.ts'

/** A finding for `check` that needs the source file, and so is made during the bake. */
export interface SourceFinding {
  code: FindingCode
  message: string
  object?: string
  position?: Vec3
}

/** The longest side of an image that still uploads without a hitch. */
const LARGEST_SIDE = 2048
/** English words that are one typo from a tag. */
const PLAIN_WORDS = ['colony', 'pawn', 'spawns', 'spawned']
const SYNONYMS = new Map([
  ...['coll', 'collision', 'collider', 'collide'].map((word) => [word, 'col'] as const),
  ...['nocollision', 'nocollide', 'nocollider'].map((word) => [word, 'nocol'] as const),
  ['noimport', 'noimp'],
  ['spawnpoint', 'spawn'],
])

const sortedLetters = (word: string): string => [...word].sort().join('')

/** The tag that an object's name comes close to, and misses. */
function nearTag(source: SourceNode): string | undefined {
  const { base, link } = tagsOf(source.node)
  const [, separator, last, tail] = /(^|[-_ .$–—])\s*([a-z]+)([-_ .]?\d+)?$/i.exec(base) ?? []
  const word = last?.toLowerCase()
  if (!word || link || source.annotation.role || PLAIN_WORDS.includes(word)) return undefined
  const isTypoOf = (tag: string): boolean =>
    tag.length >= 5 && (editDistance(word, tag) === 1 || sortedLetters(word) === sortedLetters(tag))
  const tag = TAG_WORDS.includes(word) ? word : (SYNONYMS.get(word) ?? TAG_WORDS.find(isTypoOf))
  // Without the hyphen, only an empty is likely to mean a tag: `Gun_Trigger` and `Wheel_BL` are ordinary names.
  const isEmpty = meshInstancesOf(source).length === 0 && source.node.listChildren().length === 0 && !source.unmergeable
  if (tag === 'cl' || tag === 'bl') return undefined
  if (/[-–—]/.test(separator) || (tail && separator === '_' && tag?.includes('col'))) return tag
  return isEmpty && (tag === 'spawn' || (tag === 'trigger' && separator)) ? tag : undefined
}

export function sourceFindingsOf(
  inventory: Inventory,
  images: ReadonlyMap<string, StoredImage>,
  zones: readonly { bounds: Box; triangles: number; start: Start }[],
): SourceFinding[] {
  const { nodes, warnings } = inventory
  const findings = warnings.map((message): SourceFinding => ({ code: 'near-tag', message }))
  for (const source of nodes.values()) {
    const tag = nearTag(source)
    const object = source.node.getName()
    const message = `"${object}" carries no tag. If one was meant, end its name in "-${tag}".`
    if (tag) findings.push({ code: 'near-tag', object, position: positionOf(source.matrix), message })
  }
  for (const { name, width, height, full } of images.values()) {
    if (Math.max(width, height) <= LARGEST_SIDE) continue
    const size = `${width} × ${height} pixels and takes ${Math.round(full.memory / 2 ** 20)} MB`
    const message = `Image ${name ? `"${name}"` : 'with no name'} is ${size}. Scale it down to ${LARGEST_SIDE}, or cut it up.`
    findings.push({ code: 'large-texture', object: name || undefined, message })
  }

  const bounds = union(zones.map((zone) => zone.bounds))
  const triangles = zones.reduce((sum, zone) => sum + zone.triangles, 0)
  const isTiny = extentOf(bounds) < 1 && zones.every(({ start }) => start.flyTowards)
  const hints = isTiny
    ? [
        `is ${extentOf(bounds).toPrecision(2)} m across, too small to stand in. Model in metres, or set "scale" for it in world.json.`,
      ]
    : scaleHint(meshInstancesIn(inventory))
  if (triangles > 0) for (const hint of hints) findings.push({ code: 'wrong-scale', message: `The file ${hint}` })
  return findings
}
