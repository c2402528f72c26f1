import { distance as editDistance } from 'fastest-levenshtein'
import type { Start } from '../../format/manifest.ts'
import { type Box, extentOf, union, type Vec3 } from '../../format/space.ts'
import type { FindingCode } from '../finding-codes.ts'
import type { StoredImage } from '../write/images.ts'
import { tagsOf } from './annotate.ts'
import { type Inventory, partsOf, positionOf, type Thing } from './inventory.ts'
import type { Item } from './items.ts'
import { scaleHint } from './split.ts'
import { TAG_WORDS } from './tags.ts'

/** Something about a source file that is gone from its baked zones, and is kept for `check`. */
export interface Remark {
  code: FindingCode
  message: string
  object?: string
  position?: Vec3
}

export interface Label {
  name: string
  bounds: Box
}

/** The longest side of an image that still uploads without a hitch. */
const LARGEST_SIDE = 2048
/** English words that are one slip from a tag. */
const PLAIN_WORDS = ['colony', 'pawn', 'spawns', 'spawned']
const SYNONYMS = new Map([
  ...['coll', 'collision', 'collider', 'collide'].map((word) => [word, 'col'] as const),
  ...['nocollision', 'nocollide', 'nocollider'].map((word) => [word, 'nocol'] as const),
  ['noimport', 'noimp'],
  ['spawnpoint', 'spawn'],
])

export function labelsOf(items: readonly Item[]): Label[] {
  return items.flatMap(({ kept, marker, objects, bounds }) => {
    const name = (marker ?? kept[0])?.node.getName()
    return name && objects.flat().some((part) => part.solid) ? [{ name, bounds }] : []
  })
}

const sortedLetters = (word: string): string => [...word].sort().join('')

/** The tag that an object's name comes close to, and misses. */
function nearTag(thing: Thing): string | undefined {
  const { base, link } = tagsOf(thing.node)
  const [, separator, last, tail] = /(^|[-_ .$–—])\s*([a-z]+)([-_ .]?\d+)?$/i.exec(base) ?? []
  const word = last?.toLowerCase()
  if (!word || link || thing.note.role || PLAIN_WORDS.includes(word)) return undefined
  const isSlip = (tag: string): boolean =>
    tag.length >= 5 && (editDistance(word, tag) === 1 || sortedLetters(word) === sortedLetters(tag))
  const tag = TAG_WORDS.includes(word) ? word : (SYNONYMS.get(word) ?? TAG_WORDS.find(isSlip))
  // Without the hyphen, only an empty is likely to mean a tag: `Gun_Trigger` and `Wheel_BL` are ordinary names.
  const isEmpty = partsOf(thing).length === 0 && thing.node.listChildren().length === 0 && !thing.special
  if (tag === 'cl' || tag === 'bl') return undefined
  if (/[-–—]/.test(separator) || (tail && separator === '_' && tag?.includes('col'))) return tag
  return isEmpty && (tag === 'spawn' || (tag === 'trigger' && separator)) ? tag : undefined
}

export function remarksOn(
  { things, warnings }: Inventory,
  images: ReadonlyMap<string, StoredImage>,
  zones: readonly { bounds: Box; triangles: number; start: Start }[],
): Remark[] {
  const remarks = warnings.map((message): Remark => ({ code: 'near-tag', message }))
  for (const thing of things.values()) {
    const [tag, object] = [nearTag(thing), thing.node.getName()]
    const message = `"${object}" carries no tag. If one was meant, end its name in "-${tag}".`
    if (tag) remarks.push({ code: 'near-tag', object, position: positionOf(thing.matrix), message })
  }
  for (const { name, width, height, memory } of images.values()) {
    if (Math.max(width, height) <= LARGEST_SIDE) continue
    const size = `${width} × ${height} pixels and takes ${Math.round(memory / 2 ** 20)} MB`
    const message = `Image ${name ? `"${name}"` : 'with no name'} is ${size}. Scale it down to ${LARGEST_SIDE}, or cut it up.`
    remarks.push({ code: 'large-texture', object: name || undefined, message })
  }

  const bounds = union(zones.map((zone) => zone.bounds))
  const triangles = zones.reduce((sum, zone) => sum + zone.triangles, 0)
  const isTiny = extentOf(bounds) < 1 && zones.every(({ start }) => start.flyTowards)
  const hints = isTiny
    ? [
        `is ${extentOf(bounds).toPrecision(2)} m across, too small to stand in. Model in metres, or set "scale" for it in world.json.`,
      ]
    : scaleHint(bounds, triangles)
  if (triangles > 0) for (const hint of hints) remarks.push({ code: 'wrong-scale', message: `The file ${hint}` })
  return remarks
}
