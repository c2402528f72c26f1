// Writes for a storage that may refuse them. It does not tell how much room it has, and browsers count differently, so
// the only test is to write.
import { applyChanges, type Changes, type Entries, type SaveStorage } from './save-format.ts'

/** Texts by the name of their item, where null removes the item. */
export type Items = Map<string, string | null>

const lengthOf = (value: unknown): number => JSON.stringify(value)?.length ?? 0

/**
 * Has `writeAll` write `stored` with as many of `changes` as fit, and deletes those from `changes`. The changes that
 * need most room are left out first. Throws the storage's error if it takes no write at all, and returns it if some
 * changes are left.
 */
export function writeWhatFits(stored: Entries, changes: Changes, writeAll: (entries: Entries) => void): unknown {
  const byGrowth = [...changes]
    .map(([id, entry]) => ({ id, growth: lengthOf(entry) - lengthOf(stored.get(id)) }))
    .sort((a, b) => a.growth - b.growth)
  const fewest = byGrowth.filter(({ growth }) => growth <= 0).length
  const first = (count: number): Set<string> => new Set(byGrowth.slice(0, count).map(({ id }) => id))
  let refusal: unknown = null
  // A binary search for the number of changes, which tries all of them first.
  let fitting = fewest - 1
  let tooMany = changes.size + 1
  for (let count = changes.size; tooMany - fitting > 1; count = (fitting + tooMany) >> 1) {
    const ids = first(count)
    try {
      writeAll(applyChanges(new Map(stored), new Map([...changes].filter(([id]) => ids.has(id)))))
      fitting = count
    } catch (error) {
      refusal = error
      tooMany = count
    }
  }
  if (fitting < fewest) throw refusal
  for (const id of first(fitting)) changes.delete(id)
  return refusal
}

function put(storage: SaveStorage & Partial<Storage>, name: string, text: string | null): void {
  if (text === null) storage.removeItem?.(name)
  else storage.setItem(name, text)
}

/** If a write is refused, undoes the earlier ones. They are undone in reverse, through states that have already fitted. */
function writeInOrder(storage: SaveStorage, items: Iterable<[string, string | null]>): void {
  const undo: [string, string | null][] = []
  try {
    for (const [name, text] of items) {
      const before = storage.getItem(name)
      put(storage, name, text)
      undo.push([name, before])
    }
  } catch (error) {
    for (const [name, text] of undo.reverse()) put(storage, name, text)
    throw error
  }
}

/**
 * Writes all of `items` or, if it throws, none. They are written in their order, which should have removals last, so
 * that a crash loses nothing. Where the old and the new do not fit side by side, the old go first.
 */
export function writeAllOrNone(storage: SaveStorage, headerKey: string, items: Items): void {
  try {
    writeInOrder(storage, items)
  } catch (error) {
    const header = storage.getItem(headerKey)
    if (header === null) throw error
    const sizeOf = (name: string, text: string | null): number => (text === null ? 0 : name.length + text.length)
    const writes = [...items]
      .map(([name, text]) => ({ name, text, growth: sizeOf(name, text) - sizeOf(name, storage.getItem(name)) }))
      .sort((a, b) => a.growth - b.growth)
    const total = writes.reduce((sum, { growth }) => sum + growth, 0)
    // A storage that is over its quota would not take back what was removed. So the header, where JSON ignores spaces,
    // first shows that there is room.
    const padded = header + ' '.repeat(Math.max(total, 1))
    writeInOrder(storage, [
      [headerKey, padded],
      [headerKey, header],
      ...writes.map(({ name, text }): [string, string | null] => [name, text]),
    ])
  }
}
