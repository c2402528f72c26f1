export { type PlayerOptions, player } from '../features/player/player.ts'
export { createPhysics, type PhysicsOptions, type RapierPhysics } from '../rapier/physics.ts'
