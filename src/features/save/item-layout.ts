import type { Json } from '../../world/api/index.ts'
import { idOfEntry, normalised, type StateEntry } from '../../world/api/index.ts'
import { type Items, writeAllOrNone, writeWhatFits } from './full-storage.ts'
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
  type WriteResult,
} from './save-format.ts'

/** What an item holds: its place in the order in which values were first set, and its value unless that was removed. */
type Item = [order: number, value?: Json]

/** The header as this page last saw it. */
interface SeenHeader {
  text: string | null
  header: SaveHeader
  /** The ids of the header's own entries. */
  ids: Set<string>
  /** Items can be added to it: the save needs no migration. */
  isCurrent: boolean
}

const isNormal = (id: string, entry: StateEntry | undefined): boolean => !entry || id === idOfEntry(normalised(entry))

/**
 * Format 2: a header under the save's key, and one item for each value that has changed since. Browsers do not lock
 * their storage, so tabs that rewrote one text would undo each other's writes. Items do not meet, and cost only their size.
 */
export class ItemLayout implements SaveLayout {
  /** While a migration finds no room, each write tries it again. */
  isSlow = false
  private readonly storage: Storage
  private readonly options: SaveOptions
  private readonly anyPrefix: string
  private readonly orderOf = new Map<string, number>()
  private nextOrder = 0
  private seen: SeenHeader | null = null
  /** The changes that found no room in the last write. */
  private refused: Changes = new Map()
  /** Rewriting the header may free room, since some of its entries have changed. */
  private mayShrink = true

  constructor(storage: Storage, options: SaveOptions) {
    this.storage = storage
    this.options = options
    this.anyPrefix = `${options.key}.value-`
  }

  read(): Entries {
    this.seen = null
    const text = this.storage.getItem(this.options.key)
    const header = parseHeader(text, this.options)
    const own = byId(header.entries)
    const stored = applyChanges(new Map(own), this.changesIn(this.itemsOf(header), header))
    const entries = migrated(stored, header.version, this.options)
    const isCurrent =
      header.seamwalk === 2 &&
      header.version === this.options.version &&
      [...stored].every(([id, entry]) => isNormal(id, entry))
    this.seen = { text, header, ids: new Set(own.keys()), isCurrent }
    this.mayShrink = true
    return entries
  }

  write(changes: Changes): WriteResult {
    if (this.usableHeader()) return { entries: null, refusal: this.writeChanges(changes) }
    const entries = this.read()
    const changed = applyChanges(new Map(entries), changes)
    if (!this.usableHeader()) this.migrate(entries, changes)
    return { entries: changed, refusal: this.writeChanges(changes) }
  }

  changesBy(item: string): Changes | 'all' {
    if (item !== this.options.key && !item.startsWith(this.anyPrefix)) return new Map()
    const header = this.usableHeader()
    if (!header) return 'all'
    const changes = this.changesIn(item.startsWith(this.prefixOf(header)) ? [item] : [], header)
    this.mayShrink = true
    return [...changes].every(([id, entry]) => isNormal(id, entry)) ? changes : 'all'
  }

  moveTo(other: string): void {
    const { key } = this.options
    const items = this.itemsWith(this.anyPrefix)
    const copies: Items = new Map()
    for (const item of [key, ...items]) copies.set(other + item.slice(key.length), this.storage.getItem(item))
    this.replaceSave(this.nextHeader([]), copies)
  }

  clear(): void {
    for (const item of this.itemsWith(this.anyPrefix)) this.storage.removeItem(item)
    this.replaceSave(this.nextHeader([]), new Map())
  }

  private prefixOf({ generation = 0 }: SaveHeader): string {
    return `${this.anyPrefix}${generation} `
  }

  private itemsWith(prefix: string): string[] {
    const all = Array.from({ length: this.storage.length }, (_, index) => this.storage.key(index) ?? '')
    return all.filter((item) => item.startsWith(prefix))
  }

  private itemsOf(header: SaveHeader): string[] {
    return this.itemsWith(this.prefixOf(header))
  }

  private readItem(name: string, header: SaveHeader): { id: string; order: number; entry?: StateEntry } {
    const id = name.slice(this.prefixOf(header).length)
    const item = parseJson(this.storage.getItem(name) ?? '[0]', this.options)
    if (!Array.isArray(item) || !Number.isFinite(item[0])) refuse(this.options, 'is damaged')
    const [order, value] = item as Item
    if (value === undefined) return { id, order }
    const [world, zone, key] = parseJson(id, this.options) as string[]
    return { id, order, entry: { world, zone, key, value } }
  }

  private changesIn(names: readonly string[], header: SaveHeader): Changes {
    const changes: Changes = new Map()
    const items = names.map((name) => this.readItem(name, header)).sort((a, b) => a.order - b.order)
    for (const { id, order, entry } of items) {
      changes.set(id, entry)
      if (entry) this.orderOf.set(id, order)
      this.nextOrder = Math.max(this.nextOrder, order + 1)
    }
    return changes
  }

  /** The header, if it is as this page last saw it, and items can be added to it. */
  private usableHeader(): SaveHeader | null {
    const { seen } = this
    return seen?.isCurrent && this.storage.getItem(this.options.key) === seen.text ? seen.header : null
  }

  private nextHeader(entries: StateEntry[]): SaveHeader {
    const generation = (this.seen?.header.generation ?? 0) + 1
    return { seamwalk: 2, version: this.options.version, generation, entries }
  }

  private remember(header: SaveHeader, text: string): void {
    this.seen = { text, header, ids: new Set(header.entries.map(idOfEntry)), isCurrent: true }
  }

  /** Writes `added` and a new header, and removes all other items of the save. If it throws, the save is as it was. */
  private replaceSave(header: SaveHeader, added: Items): void {
    const { key } = this.options
    const text = JSON.stringify(header)
    const items: Items = new Map(added).set(key, text)
    for (const item of this.itemsWith(this.anyPrefix)) if (!items.has(item)) items.set(item, null)
    writeAllOrNone(this.storage, key, items)
    this.remember(header, text)
    this.orderOf.clear()
    this.isSlow = false
  }

  /**
   * Makes `entries` the whole save. They go into the header, which two tabs that do so at once write alike. Many small
   * values are shorter as items, which matters in a storage that is nearly full.
   */
  private writeAll(entries: Entries): void {
    try {
      this.replaceSave(this.nextHeader([...entries.values()]), new Map())
    } catch {
      const header = this.nextHeader([])
      const items: Items = new Map()
      for (const [id, { value }] of entries) {
        items.set(this.prefixOf(header) + id, JSON.stringify([items.size, value] satisfies Item))
      }
      this.replaceSave(header, items)
      this.changesIn([...items.keys()], header)
    }
  }

  /** If the migrated save does not fit, `changes` may make it small enough. */
  private migrate(entries: Entries, changes: Changes): void {
    try {
      this.writeAll(entries)
    } catch {
      this.isSlow = entries.size > 0
      writeWhatFits(entries, changes, (fitting) => this.writeAll(fitting))
    }
  }

  /** Returns the storage's error, if some of `changes` are left. */
  private writeChanges(changes: Changes): unknown {
    const { header, ids } = this.seen as SeenHeader
    for (const [id, entry] of changes) {
      const isNew = !this.refused.has(id) || this.refused.get(id) !== entry
      if (isNew && ids.has(id)) this.mayShrink = true
    }
    let refusal = this.writeItems(changes)
    if (refusal && this.mayShrink && header.entries.length > 0) {
      this.shrinkHeader(changes)
      refusal = this.writeItems(changes)
    }
    this.refused = new Map(changes)
    return refusal
  }

  private writeItems(changes: Changes): unknown {
    let refusal: unknown = null
    let before = Infinity
    // A later change may make room for an earlier one.
    while (changes.size > 0 && changes.size < before) {
      before = changes.size
      for (const [id, entry] of changes) {
        try {
          this.writeItem(id, entry)
          changes.delete(id)
        } catch (error) {
          refusal = error
        }
      }
    }
    return changes.size > 0 ? refusal : null
  }

  private writeItem(id: string, entry: StateEntry | undefined): void {
    const { header, ids } = this.seen as SeenHeader
    const name = this.prefixOf(header) + id
    const order = this.orderOf.get(id) ?? this.nextOrder++
    if (entry) this.orderOf.set(id, order)
    else this.orderOf.delete(id)
    const item: Item = entry ? [order, entry.value] : [order]
    // A removal needs an item only to overrule the header.
    if (entry || ids.has(id)) this.storage.setItem(name, JSON.stringify(item))
    else this.storage.removeItem(name)
  }

  /** Takes out of the header what items overrule, and makes there those of `changes` that replace an entry of it. */
  private shrinkHeader(changes: Changes): void {
    const { header } = this.seen as SeenHeader
    const items = this.changesIn(this.itemsOf(header), header)
    const own = byId(header.entries.filter((entry) => !items.has(idOfEntry(entry))))
    const toOwn: Changes = new Map([...changes].filter(([id]) => own.has(id)))
    writeWhatFits(own, toOwn, (entries) => {
      const next = { ...header, entries: [...entries.values()] }
      const text = JSON.stringify(next)
      this.storage.setItem(this.options.key, text)
      this.remember(next, text)
    })
    for (const id of changes.keys()) if (own.has(id) && !toOwn.has(id)) changes.delete(id)
    for (const [id, entry] of items) if (!entry) this.storage.removeItem(this.prefixOf(header) + id)
    this.mayShrink = false
  }
}
