export { type PreloadOptions, preloadWorld } from '../three/preload.ts'
