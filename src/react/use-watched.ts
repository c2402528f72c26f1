import { useMemo, useSyncExternalStore } from 'react'
import { checkSelector, type Selector } from '../world/api/index.ts'

/** Starts to report items, and returns the cancel. `add` returns the removal of its item. */
export type Watch<Item> = (add: (item: Item) => () => void) => () => void

class WatchedItems<Item> {
  readonly #watch: Watch<Item>
  readonly #items = new Set<Item>()
  #list: Item[] | null = null
  #version = 0

  constructor(watch: Watch<Item>) {
    this.#watch = watch
  }

  get list(): readonly Item[] {
    this.#list ??= [...this.#items]
    return this.#list
  }

  /** React reads this after each change, so it is not the list, which would be copied for each of a thousand items. */
  readonly version = (): number => this.#version

  readonly subscribe = (onChange: () => void): (() => void) => {
    const changed = (): void => {
      this.#list = null
      this.#version++
      onChange()
    }
    return this.#watch((item) => {
      this.#items.add(item)
      changed()
      return () => {
        this.#items.delete(item)
        changed()
      }
    })
  }
}

/** The items that `watch` has added and not yet removed. It starts again whenever `watch` is another function. */
export function useWatched<Item>(watch: Watch<Item>): readonly Item[] {
  const items = useMemo(() => new WatchedItems(watch), [watch])
  useSyncExternalStore(items.subscribe, items.version)
  return items.list
}

/** The same object while it means the same. A pattern in JSX is a new RegExp in each render. */
export function useSelector({ name, property }: Selector, user: string): Selector {
  checkSelector({ name, property }, user)
  const text = typeof name === 'object' ? name.source : name
  const flags = typeof name === 'object' ? name.flags : null
  return useMemo(
    () => ({ name: flags === null ? text : new RegExp(text ?? '', flags), property }),
    [text, flags, property],
  )
}
