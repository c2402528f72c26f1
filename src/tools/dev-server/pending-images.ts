import type { BakedWorld } from '../../bake/bake-world.ts'
import { openFileStore } from '../../bake/file-store.ts'
import { encodeImages } from '../../bake/image/encode-images.ts'
import { type ImageTask, knownSizes } from '../../bake/image/image-task.ts'
import { printableLines } from '../../bake/printable.ts'

export interface PendingImagesOptions {
  threads?: number
  log(line: string): void
  /** All images of some file are encoded, so the next bake swaps them in. */
  onEncoded(): void
}

/** Encodes as KTX2 the images that a bake has left plain. It works beside later bakes, which do not wait for it. */
export class PendingImages {
  readonly #options: PendingImagesOptions
  readonly #abort = new AbortController()
  #store = ''
  /** The images of each file that has any, by the file's path. */
  #byFile = new Map<string, ImageTask[]>()
  /** Those of them that are not encoded, by their records. */
  #missing = new Map<string, ImageTask>()
  /** A file that has a fault stays as it was, and must not ask for one bake after another. */
  #announced = new Set<string>()
  #isQueued = false
  #encoding: Promise<void> = Promise.resolve()

  constructor(options: PendingImagesOptions) {
    this.#options = options
  }

  /** Takes on the images of the latest bake, and drops any others that have not begun. */
  follow({ sources, modeScenes, store: folder }: Pick<BakedWorld, 'sources' | 'modeScenes' | 'store'>): void {
    const pending = [...sources, ...modeScenes].filter(({ baked }) => baked.pendingImages.length > 0)
    const store = openFileStore(folder)
    const earlier = this.#missing
    this.#store = folder
    this.#byFile = new Map(pending.map(({ source, baked }) => [source.path, baked.pendingImages]))
    const all = new Map([...this.#byFile.values()].flat().map((image) => [image.record, image]))
    this.#missing = new Map([...all].filter(([record]) => !knownSizes(record, store)))
    if ([...this.#missing.keys()].some((record) => !earlier.has(record))) {
      this.#options.log(`Images still to be encoded as KTX2: ${this.#missing.size}. Until then they are shown plain.`)
    }
    this.#announce()
    if (this.#isQueued || this.#missing.size === 0) return
    this.#isQueued = true
    this.#encoding = this.#encoding.then(() => this.#encode())
  }

  async dispose(): Promise<void> {
    this.#abort.abort()
    await this.#encoding
  }

  #encode(): Promise<void> {
    const { threads, log } = this.#options
    this.#isQueued = false
    return encodeImages([...this.#missing.values()], {
      store: this.#store,
      threads,
      inBackground: true,
      signal: this.#abort.signal,
      isWanted: ({ record }) => this.#missing.has(record),
      onEnded: ({ record }, error) => {
        if (error) return log(`warning: an image could not be encoded as KTX2: ${printableLines(error.message)}`)
        this.#missing.delete(record)
        this.#announce()
      },
    })
  }

  #announce(): void {
    const whole = [...this.#byFile].filter(([, images]) => images.every(({ record }) => !this.#missing.has(record)))
    const keys = whole.map(([path, images]) => [path, ...images.map(({ record }) => record)].join())
    const isNews = keys.some((key) => !this.#announced.has(key))
    this.#announced = new Set(keys)
    if (isNews && !this.#abort.signal.aborted) this.#options.onEncoded()
  }
}
