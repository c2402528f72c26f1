export { type BackendName, preloadBackend } from '../render/load-backend.ts'
export { type PreloadOptions, preloadWorld } from '../world/load/preload.ts'
