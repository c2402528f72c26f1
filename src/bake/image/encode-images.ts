import { availableParallelism, totalmem } from 'node:os'
import { createRunner } from '../tasks.ts'
import { MOST_TEXELS } from './encode-ktx2.ts'
import type { ImageTask } from './image-task.ts'

export interface EncodeOptions {
  /** The folder of the file store. */
  store: string
  /** With 1, this thread does the work. Default: one for each core. */
  threads?: number
  /** Leaves this thread and one core to other work. */
  inBackground?: boolean
  /** Stops at once. What is finished stays in the store. */
  signal?: AbortSignal
  /** Asked just before an image is begun. */
  isWanted?(image: ImageTask): boolean
  onEnded(image: ImageTask, error?: Error): void
}

/** What a thread takes while it encodes an image. */
const THREAD_BYTES = { fixed: 200e6, eachDecodedTexel: 16, eachEncodedTexel: 100 }

/** As many threads as fit into half of `memory`, if each had the largest image. */
export function threadsThatFit(images: readonly Pick<ImageTask, 'texels'>[], memory: number): number {
  const texels = images.reduce((most, image) => Math.max(most, image.texels), 0)
  const { fixed, eachDecodedTexel, eachEncodedTexel } = THREAD_BYTES
  const bytes = fixed + texels * eachDecodedTexel + Math.min(texels, MOST_TEXELS.alone) * eachEncodedTexel
  return Math.max(1, Math.floor(memory / 2 / bytes))
}

/** Encodes images into the store, in their order. The threads are its own, since the encoder's memory is freed only with them. */
export async function encodeImages(images: readonly ImageTask[], options: EncodeOptions): Promise<void> {
  const { store, threads, inBackground, signal, isWanted, onEnded } = options
  const cores = threads ?? Math.max(1, availableParallelism() - (inBackground ? 1 : 0))
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity)
  const atOnce = Math.min(cores, images.length, threadsThatFit(images, memory))
  // A runner of one thread would work in this one.
  const { run, dispose } = createRunner(inBackground && threads !== 1 ? Math.max(2, atOnce) : atOnce)
  const waiting = images.values()

  async function takeTurns(): Promise<void> {
    for (const image of waiting) {
      if (signal?.aborted) return
      if (isWanted?.(image) === false) continue
      const error = await run('encodeImage', { image, store }, true).catch((cause: Error) => cause)
      if (!signal?.aborted) onEnded(image, error ?? undefined)
    }
  }
  signal?.addEventListener('abort', dispose)
  try {
    await Promise.all(Array.from({ length: atOnce }, takeTurns))
  } finally {
    signal?.removeEventListener('abort', dispose)
    await dispose()
  }
}
