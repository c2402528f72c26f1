export { type PreloadOptions, preloadWorld } from '../world/load/preload.ts'
