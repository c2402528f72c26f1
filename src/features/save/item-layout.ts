import type { Json } from '../../format/json.ts'
import type { StateEntry } from '../../streaming/zone-values.ts'
import {
  applyChanges,
  byId,
  type Changes,
  type Entries,
  migrated,
  parseHeader,
  parseJson,
  refuse,
  type SaveHeader,
  type SaveLayout,
  type SaveOptions,
} from './save-format.ts'

/** What an item holds: its place in the order in which values were first set, and its value unless that was removed. */
type Item = [order: number, value?: Json]

/**
 * Format 2: a header under the save's key, and one item for each value that has changed since. Browsers do not lock
 * their storage, so tabs that rewrote one text would undo each other's writes. Items do not meet, and cost only their size.
 */
export function itemLayout(storage: Storage, options: SaveOptions): SaveLayout {
  const { key, version } = options
  const anyPrefix = `${key}.value-`
  const orderOf = new Map<string, number>()
  let nextOrder = 0
  let last: { text: string | null; header: SaveHeader } | null = null

  const prefixOf = ({ generation = 0 }: SaveHeader): string => `${anyPrefix}${generation} `

  function itemsWith(prefix: string): string[] {
    const all = Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? '')
    return all.filter((item) => item.startsWith(prefix))
  }

  function readItem(name: string, header: SaveHeader): { id: string; order: number; entry?: StateEntry } {
    const id = name.slice(prefixOf(header).length)
    const item = parseJson(storage.getItem(name) ?? '[0]', options)
    if (!Array.isArray(item) || !Number.isFinite(item[0])) refuse(options, 'is damaged')
    const [order, value] = item as Item
    if (value === undefined) return { id, order }
    const [world, zone, valueKey] = parseJson(id, options) as string[]
    return { id, order, entry: { world, zone, key: valueKey, value } }
  }

  function changesIn(names: readonly string[], header: SaveHeader): Changes {
    const changes: Changes = new Map()
    const items = names.map((name) => readItem(name, header)).sort((a, b) => a.order - b.order)
    for (const { id, order, entry } of items) {
      changes.set(id, entry)
      if (entry) orderOf.set(id, order)
      nextOrder = Math.max(nextOrder, order + 1)
    }
    return changes
  }

  function read(): Entries {
    last = null
    const text = storage.getItem(key)
    const header = parseHeader(text, options)
    const changes = changesIn(itemsWith(prefixOf(header)), header)
    const entries = migrated(applyChanges(byId(header.entries), changes), header.version, options)
    last = { text, header }
    return entries
  }

  /** Makes `entries` the whole save in one write. Two tabs that do so at once write the same header. */
  function writeHeader(entries: Entries): SaveHeader {
    const generation = (last?.header.generation ?? 0) + 1
    const header = { seamwalk: 2, version, generation, entries: [...entries.values()] }
    const text = JSON.stringify(header)
    // Such items are left over from a save whose header was deleted.
    for (const item of itemsWith(prefixOf(header))) storage.removeItem(item)
    storage.setItem(key, text)
    last = { text, header }
    orderOf.clear()
    for (const item of itemsWith(anyPrefix)) if (!item.startsWith(prefixOf(header))) storage.removeItem(item)
    return header
  }

  /** The header, if it is as this page last saw it, and items can be added to it. */
  function usableHeader(): SaveHeader | null {
    const isCurrent = last?.header.seamwalk === 2 && last.header.version === version
    return last && isCurrent && storage.getItem(key) === last.text ? last.header : null
  }

  function writeItems(changes: Changes, header: SaveHeader): void {
    for (const [id, entry] of changes) {
      const name = prefixOf(header) + id
      const order = orderOf.get(id) ?? nextOrder++
      if (entry) orderOf.set(id, order)
      else orderOf.delete(id)
      const item: Item = entry ? [order, entry.value] : [order]
      // A removal needs an item only to overrule the header.
      if (entry || header.entries.length > 0) storage.setItem(name, JSON.stringify(item))
      else storage.removeItem(name)
    }
  }

  return {
    read,
    write(changes) {
      const known = usableHeader()
      if (known) {
        writeItems(changes, known)
        return null
      }
      const entries = read()
      writeItems(changes, usableHeader() ?? writeHeader(entries))
      return applyChanges(entries, changes)
    },
    changesBy(item) {
      if (item !== key && !item.startsWith(anyPrefix)) return new Map()
      const header = usableHeader()
      if (!header) return 'all'
      return changesIn(item.startsWith(prefixOf(header)) ? [item] : [], header)
    },
    isSlow: false,
    copyTo(other) {
      for (const item of [key, ...itemsWith(anyPrefix)]) {
        storage.setItem(other + item.slice(key.length), storage.getItem(item) ?? '')
      }
    },
    clear: () => void writeHeader(new Map()),
  }
}
