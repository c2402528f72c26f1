export { createWater } from './water.ts'
export { wind } from './wind.ts'
