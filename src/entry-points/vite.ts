export { type SeamwalkOptions, seamwalk, seamwalk as default } from '../tools/vite/plugin.ts'
