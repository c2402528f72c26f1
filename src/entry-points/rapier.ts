export { type PlayerOptions, player } from '../features/player/player.ts'
export type { LooseThingInfo, LooseThingParts, LooseThingsOptions } from '../features/things/live-things.ts'
export { looseThings } from '../features/things/loose-things.ts'
export { createPhysics, type PhysicsOptions, type RapierPhysics } from '../rapier/physics.ts'
