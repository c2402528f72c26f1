// Navigation without a world. `seamwalk/navigation` exports all of it, and the plugin imports nothing else from here.
export type { MovableSolid } from '../format/navmesh.ts'
export { type FirstLeg, Navigator } from './navigator.ts'
export type { NavmeshSource } from './navmesh.ts'
export { type HeadlessNavigation, NO_NAVMESH, openNavigation } from './open-navigation.ts'
export * from './types.ts'
