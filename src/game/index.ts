export type { Vec3 } from '../core/space.ts'
export { lobby } from './lobby.ts'
export {
  type Area,
  type Distributor,
  defineMode,
  type Mode,
  type Phase,
  type Player,
  type Round,
  type RoundRules,
  type Team,
  type Timer,
} from './mode.ts'
