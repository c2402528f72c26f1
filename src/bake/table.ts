import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { deserialize, serialize } from 'node:v8'
import { digest } from './file-store.ts'
import { writeAtomically } from './write-file.ts'

/** A key with its new value, or alone if it was deleted. */
type Change<Key, Value> = [Key, Value] | [Key]

const CHANGES_A_FILE = 256
/** A process that is killed loses the changes of this long. */
const FLUSH_MS = 1000

/**
 * A map that is kept in a folder as it changes. Each file there holds a few changes, and is named by its time and its
 * hash. A value that is changed in place must be set again.
 *
 * A damaged file is skipped, and several processes may share the folder. So a key may come back with any value that it
 * once had, or with none, and each value has to tell by itself whether it is still current.
 */
export class CacheTable<Key, Value> extends Map<Key, Value> {
  readonly #folder: string
  /** Those that this process has read or written. */
  #files: string[] = []
  #changesInFiles = 0
  /** That of the newest file. It may be ahead of the clock. */
  #lastTime = 0
  #flushedAt = 0
  readonly #changed = new Set<Key>()
  #timer: NodeJS.Timeout | undefined

  constructor(folder: string) {
    super()
    this.#folder = folder
    mkdirSync(folder, { recursive: true })
    const files = readdirSync(folder).filter((file) => /^\d+-\w+$/.test(file))
    for (const file of files.sort()) this.#read(file)
  }

  override set(key: Key, value: Value): this {
    if (this.has(key) && this.get(key) === value) return this
    super.set(key, value)
    this.#onChange(key)
    return this
  }

  override delete(key: Key): boolean {
    if (!super.delete(key)) return false
    this.#onChange(key)
    return true
  }

  override clear(): void {
    for (const key of this.keys()) this.delete(key)
  }

  /** Writes what has changed. */
  flush(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    this.#write([...this.#changed])
    this.#changed.clear()
    this.#flushedAt = Date.now()
  }

  /** Writes the whole table anew, if its files are many and small, or if much in them is out of date. */
  compact(): void {
    const fewestFiles = this.size / CHANGES_A_FILE
    if (this.#files.length <= fewestFiles * 4 + 16 && this.#changesInFiles <= this.size * 1.5) return
    const earlier = this.#files
    this.#files = []
    this.#changesInFiles = 0
    this.#write([...this.keys()])
    for (const file of earlier) rmSync(join(this.#folder, file), { force: true })
  }

  #read(file: string): void {
    const [time, hash] = file.split('-')
    this.#files.push(file)
    this.#lastTime = Number(time)
    for (const change of changesIn<Key, Value>(join(this.#folder, file), hash)) {
      if (change.length === 2) super.set(...change)
      else super.delete(change[0])
      this.#changesInFiles++
    }
  }

  #write(keys: readonly Key[]): void {
    for (let first = 0; first < keys.length; first += CHANGES_A_FILE) {
      const some = keys.slice(first, first + CHANGES_A_FILE)
      const bytes = serialize(some.map((key) => (this.has(key) ? [key, this.get(key)] : [key])))
      this.#lastTime = Math.max(Date.now(), this.#lastTime + 1)
      const file = `${this.#lastTime}-${digest(bytes)}`
      // A cache may be deleted at any time.
      mkdirSync(this.#folder, { recursive: true })
      writeAtomically(join(this.#folder, file), bytes)
      this.#files.push(file)
      this.#changesInFiles += some.length
    }
  }

  #onChange(key: Key): void {
    this.#changed.add(key)
    // A thread that is busy runs no timer.
    if (this.#changed.size >= CHANGES_A_FILE || Date.now() - this.#flushedAt >= FLUSH_MS) this.flush()
    else this.#timer ??= setTimeout(() => this.#flushQuietly(), FLUSH_MS).unref()
  }

  #flushQuietly(): void {
    try {
      this.flush()
    } catch {
      // The changes are still due, and the next flush has a caller to tell.
    }
  }
}

function changesIn<Key, Value>(path: string, hash: string): Change<Key, Value>[] {
  try {
    const bytes = readFileSync(path)
    return digest(bytes) === hash ? deserialize(bytes) : []
  } catch {
    // Another process has compacted the table, or a newer Node has written it.
    return []
  }
}

/** Deletes all other keys. */
export function keepOnly<Key>(map: Map<Key, unknown>, keys: { has(key: Key): boolean }): void {
  for (const key of map.keys()) if (!keys.has(key)) map.delete(key)
}
