// For the worker alone, whose copy of three is fixed when the package is built.
import { Cache } from 'three'
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js'
import type { CompressedFormats } from './payload.ts'

export interface Ktx2LoaderOptions {
  /** The transcoder's code. */
  script: string
  wasm: ArrayBuffer
  formats: CompressedFormats
  /** The transcoder's worker has failed. KTX2Loader does not notice that, and its calls never end. */
  onFailure(cause: string): void
}

const FOLDER = 'transcoder/'
/** The transcoder starts in a promise that nothing waits for, so its failure would not leave its worker. */
const REPORT_REJECTIONS = `addEventListener('unhandledrejection', (event) => {
  event.preventDefault()
  postMessage({ failure: String(event.reason) })
});`

/** A KTX2Loader that fetches nothing, and needs no renderer. */
export async function createKtx2Loader({ script, wasm, formats, onFailure }: Ktx2LoaderOptions): Promise<KTX2Loader> {
  const loader = new KTX2Loader().setTranscoderPath(FOLDER).setWorkerLimit(1)
  // What `detectSupport` would set.
  loader.workerConfig = formats

  // It takes the transcoder only by URL, and looks in three's cache before `init` returns.
  Cache.enabled = true
  Cache.add(`file:${FOLDER}basis_transcoder.js`, REPORT_REJECTIONS + script)
  Cache.add(`file:${FOLDER}basis_transcoder.wasm`, wasm)
  const initialised = loader.init()
  Cache.clear()
  Cache.enabled = false
  await initialised

  const createWorker = loader.workerPool.workerCreator as () => Worker
  loader.workerPool.setWorkerCreator(() => {
    try {
      const worker = createWorker()
      worker.addEventListener('error', (event) => {
        event.preventDefault()
        onFailure(event.message ?? 'its worker did not start.')
      })
      worker.addEventListener('message', ({ data }) => data.failure && onFailure(data.failure))
      return worker
    } catch (error) {
      // Some browsers refuse a worker by throwing, and others by an event.
      onFailure((error as Error).message)
      throw error
    }
  })
  return loader
}
