export type { Vec3 } from '../format/space.ts'
export { lobby } from '../match/rules/lobby.ts'
export {
  type Area,
  type Distributor,
  defineMode,
  type Mode,
  type Phase,
  type Player,
  type Round,
  type RoundRules,
  type Steering,
  type Team,
  type Timer,
} from '../match/rules/mode.ts'
