export { type SeamwalkOptions, seamwalk } from '../tools/vite/plugin.ts'
