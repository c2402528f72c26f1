// Bundlers find the worker only in exactly this form.
export const createDefaultWorker = (): Worker =>
  new Worker(new URL('../../decode-worker.js', import.meta.url), { type: 'module' })

export const workerCount = (): number => (navigator.hardwareConcurrency > 3 ? 2 : 1)
