import type { Backend, BackendOptions } from './backend.ts'
import { createWebGlBackend } from './webgl/backend.ts'

/** Chooses the back end for the app's renderer. No other file imports from one. */
export const createBackend = (options: BackendOptions): Backend => createWebGlBackend(options)
