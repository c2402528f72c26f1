import { availableParallelism } from 'node:os'

/** Enough to keep every thread busy. */
const AT_ONCE = availableParallelism() + 2

/**
 * Runs `work` on each item in order, a few at once, so that only those few take memory. After an error it starts no
 * more, and throws that once the others have ended.
 */
export async function forEachLimited<Item>(items: Iterable<Item>, work: (item: Item) => Promise<void>): Promise<void> {
  const iterator = items[Symbol.iterator]()
  const errors: unknown[] = []
  async function takeTurns(): Promise<void> {
    try {
      for (let next = iterator.next(); !next.done && errors.length === 0; next = iterator.next()) await work(next.value)
    } catch (error) {
      errors.push(error)
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, takeTurns))
  if (errors.length > 0) throw errors[0]
}
