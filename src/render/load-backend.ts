// The only file that imports from a back end. The preload script uses it, so it must not import three.
import { importUnderNewUrl } from '../decode/import-again.ts'
import type { Backend, BackendOptions } from './backend.ts'

/** For three's WebGLRenderer, or for its WebGPURenderer. */
export type BackendName = 'webgl' | 'webgpu'

interface BackendModule {
  /** Its renderer must be of the back end's kind. */
  default(options: BackendOptions<never>): Backend | Promise<Backend>
}

const MODULES: Record<BackendName, () => Promise<BackendModule>> = {
  webgl: () => import('./webgl/webgl-backend.ts'),
  webgpu: () => import('./webgpu/webgpu-backend.ts'),
}

/** Fetches a back end's script before a world asks for it, in a page that chooses its renderer as it runs. */
export function preloadBackend(name: BackendName): void {
  // A world tries again, and reports it.
  MODULES[name]().catch(() => {})
}

/** Fetches the back end for the app's renderer, and starts it. */
export async function loadBackend(options: BackendOptions): Promise<Backend> {
  const name = 'isWebGPURenderer' in options.renderer ? 'webgpu' : 'webgl'
  const module = await MODULES[name]().catch(importUnderNewUrl<BackendModule>)
  return module.default(options as BackendOptions<never>)
}
