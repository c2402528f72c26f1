import type { FileTask } from '../bake-file.ts'
import { forEachLimited } from '../for-each-limited.ts'
import { beginStage, type OnProgress } from '../progress.ts'
import type { Runner } from '../tasks.ts'
import { type EncodeOptions, encodeImages } from './encode-images.ts'
import type { ImageTask } from './image-task.ts'

interface ImagesFirstOptions extends Pick<EncodeOptions, 'store' | 'threads'> {
  run: Runner
  /** Whether the files are worth reading in threads. */
  inThread: boolean
  onProgress?: OnProgress
}

/**
 * Encodes the KTX2 images of files that are about to be baked, each once and on all cores. What fails here fails again in
 * the bake of its file, which reports it by name.
 */
export async function encodeImagesFirst<File>(
  files: readonly File[],
  taskFor: (file: File) => FileTask,
  { run, inThread, onProgress, store, threads }: ImagesFirstOptions,
): Promise<void> {
  const found = new Map<string, ImageTask>()
  const advanceReading = beginStage('reading', files.length, onProgress)
  await forEachLimited(files, async (file) => {
    for (const image of await run('listImages', taskFor(file), inThread).catch(() => [])) found.set(image.record, image)
    advanceReading()
  })
  // The largest begin first, so that no thread is left working alone at the end.
  const images = [...found.values()].sort((a, b) => b.texels - a.texels)
  const advance = beginStage('images', images.length, onProgress)
  await encodeImages(images, { store, threads, onEnded: () => advance() })
}
