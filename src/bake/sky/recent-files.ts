import type { FileStore } from '../file-store.ts'

/** Returns a reader that keeps what it has parsed last, up to `mostMB` of files. They are named by content, so none goes stale. */
export function createRecentFiles<Content>(
  parse: (bytes: Buffer) => Content,
  mostMB: number,
): (store: FileStore, file: string) => Content {
  /** The least recently used first. */
  const kept = new Map<string, { content: Content; bytes: number }>()
  let total = 0

  function read(store: FileStore, file: string): { content: Content; bytes: number } {
    const bytes = store.get(file)
    total += bytes.length
    return { content: parse(bytes), bytes: bytes.length }
  }

  return (store, file) => {
    const entry = kept.get(file) ?? read(store, file)
    kept.delete(file)
    kept.set(file, entry)
    if (total <= mostMB * 2 ** 20) return entry.content
    for (const [oldest, { bytes }] of kept) {
      kept.delete(oldest)
      total -= bytes
      if (total <= mostMB * 2 ** 20) break
    }
    return entry.content
  }
}
