// Baked files are named by their content, so one store serves every world, deployment and tab of an origin.
// It is IndexedDB, since the Cache API is missing on plain HTTP and has no transactions to keep a shared total with.

/** Not a Blob: each read of one is a round trip to the browser's own process. */
export type Bytes = Uint8Array<ArrayBuffer>

interface FileUse {
  bytes: number
  usedAt: number
}

/** By file name. `uses` also has the sum of all sizes, under `TOTAL`. */
const [FILES, USES, TOTAL] = ['files', 'uses', 'total']
/** Counted in ticks, so that a busy thread does not take its own delay for the store's. */
const PATIENCE = { tickMs: 100, ticks: 20 }
const NO_FLUSH: IDBTransactionOptions = { durability: 'relaxed' }

const resultOf = <Result>(request: IDBRequest<Result>): Promise<Result> =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result)
    request.onerror = reject
  })

async function openDatabase(): Promise<IDBDatabase> {
  const request = indexedDB.open('seamwalk-files')
  request.onupgradeneeded = () => {
    request.result.createObjectStore(FILES)
    request.result.createObjectStore(USES).createIndex('usedAt', 'usedAt')
  }
  const database = await resultOf(request)
  // An open connection would block whoever deletes the store.
  database.onversionchange = () => database.close()
  return database
}

/** Keeps baked files between visits. It never rejects: a store that is missing, full or refused holds nothing. */
export class FileCache {
  /** At 0, `get` and `put` do nothing. */
  limitMB = 0
  #database: Promise<IDBDatabase> | undefined
  #quota: Promise<StorageEstimate | undefined> | undefined
  /** A read has not been answered, as when a frozen tab holds the store. */
  #isStalled = false

  /** The names of all that is kept. Undefined if there is no store. */
  names(): Promise<IDBValidKey[] | undefined> {
    return this.#read((files) => files.getAllKeys())
  }

  /** The caller checks the bytes, and replaces bad ones with `put`. */
  async get(file: string): Promise<Bytes | undefined> {
    const kept = this.limitMB > 0 ? await this.#read((files) => files.get(file)) : undefined
    if (!(kept instanceof Uint8Array)) return undefined
    this.#markUsed(file).catch(() => {})
    return kept as Bytes
  }

  /** Keeps a copy, and drops the least recently used files to make room. */
  async put(file: string, bytes: Bytes): Promise<void> {
    if (this.limitMB > 0 && !this.#isStalled) await this.#write(file, bytes.slice()).catch(() => {})
  }

  dispose(): void {
    this.#database?.then((database) => database.close()).catch(() => {})
  }

  #open(): Promise<IDBDatabase> {
    this.#database ??= openDatabase()
    return this.#database
  }

  async #read<Result>(ask: (files: IDBObjectStore) => IDBRequest<Result>): Promise<Result | undefined> {
    if (this.#isStalled) return undefined
    return new Promise((resolve) => {
      let ticks = 0
      const timer = setInterval(() => {
        if (++ticks < PATIENCE.ticks) return
        clearInterval(timer)
        this.#isStalled = true
        resolve(undefined)
      }, PATIENCE.tickMs)
      this.#open()
        .then((database) => resultOf(ask(database.transaction(FILES).objectStore(FILES))))
        .then(resolve, () => resolve(undefined))
        .finally(() => {
          clearInterval(timer)
          this.#isStalled = false
        })
    })
  }

  async #markUsed(file: string): Promise<void> {
    const uses = (await this.#open()).transaction(USES, 'readwrite', NO_FLUSH).objectStore(USES)
    // Another tab may have dropped it meanwhile.
    const use: FileUse | undefined = await resultOf(uses.get(file))
    if (use) uses.put({ ...use, usedAt: Date.now() }, file)
  }

  async #write(file: string, bytes: Bytes): Promise<void> {
    this.#quota ??= navigator.storage?.estimate?.().catch(() => undefined)
    // The other half is left to the app.
    const limit = Math.min(this.limitMB * 2 ** 20, ((await this.#quota)?.quota ?? Infinity) / 2)
    if (bytes.length > limit) return
    const transaction = (await this.#open()).transaction([FILES, USES], 'readwrite', NO_FLUSH)
    const [files, uses] = [FILES, USES].map((name) => transaction.objectStore(name))
    const [before = 0, replaced] = await Promise.all([TOTAL, file].map((key) => resultOf(uses.get(key))))
    let total: number = before - (replaced?.bytes ?? 0) + bytes.length
    uses.delete(file)
    while (total > limit) {
      const oldest = await resultOf(uses.index('usedAt').openCursor())
      if (!oldest) break
      total -= (oldest.value as FileUse).bytes
      files.delete(oldest.primaryKey)
      uses.delete(oldest.primaryKey)
    }
    files.put(bytes, file)
    uses.put({ bytes: bytes.length, usedAt: Date.now() } satisfies FileUse, file)
    await resultOf(uses.put(total, TOTAL))
  }
}
