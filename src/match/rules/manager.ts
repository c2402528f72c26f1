import type { Vec3 } from '../../format/space.ts'
import { awaitsLoadReport, spawnWithTransition, teleport } from './barrier.ts'
import { LOBBY } from './lobby.ts'
import { type Match, MatchFlow, type MatchFlowOptions } from './match-flow.ts'
import type { Phase } from './mode.ts'
import { applyMove, type ExitJump, refillMoveBudget, tryChargeMove } from './moves.ts'
import { notify, oldestConnected, type PlayerSlot } from './player-slot.ts'
import { createRoster, type Roster } from './roster.ts'

export interface ManagerOptions extends Omit<MatchFlowOptions, 'deadline'> {
  /** Seconds for which the ready barrier waits for slow players. Default 30. */
  deadline?: number
  /** The exits of the world's paths. Moves are checked only if this is given, as it is on a server. */
  exits?: readonly ExitJump[]
}

const DEFAULT_DEADLINE_SECONDS = 30
/** In the other phases, participants must stand at their spawns. */
const MOVING_PHASES: readonly Phase[] = ['lobby', 'playing', 'finished']

/**
 * Owns the players and the active match, and acts on what players do. It has no clock and no connection of its own.
 * A call with the id of a bot, or of a player who has left, is ignored.
 */
export class Manager {
  readonly deadline: number
  readonly #options: ManagerOptions
  readonly #roster: Roster
  readonly #flow: MatchFlow

  constructor(options: ManagerOptions) {
    this.#options = options
    this.deadline = options.deadline ?? DEFAULT_DEADLINE_SECONDS
    this.#roster = createRoster(options.random)
    this.#flow = new MatchFlow(this.#roster, { ...options, deadline: this.deadline })
  }

  get match(): Readonly<Match> {
    return this.#flow.match
  }

  get slots(): readonly PlayerSlot[] {
    return this.#roster.slots
  }

  teams(): string[] {
    return this.#flow.teams()
  }

  isInPlay(slot: PlayerSlot): boolean {
    return this.#flow.isInPlay(slot)
  }

  /** Runs some of the mode's code. If it throws, the match ends and the result is undefined. */
  runModeCode<Result>(run: () => Result): Result | undefined {
    return this.#flow.runModeCode(run)
  }

  join(id: string, name: string): void {
    const slot = this.#roster.addHuman(id, name)
    if (this.#flow.inLobby()) {
      // A newcomer stays where their page has started them.
      spawnWithTransition(slot, { position: null })
      slot.hasJustJoined = true
      return
    }
    this.#fillVacancy(slot)
    spawnWithTransition(slot, this.#flow.reserveSpawn(slot) ?? { position: null })
  }

  leave(id: string): void {
    const slot = this.#roster.findHuman(id)
    if (!slot) return
    const teamsBefore = this.#flow.teams().length
    const replacementBot = this.#roster.remove(slot, this.#flow.match.rules)
    if (this.#flow.inLobby()) return
    if (this.#roster.humans.length === 0) {
      this.#flow.returnToLobby()
      return
    }
    if (replacementBot) spawnWithTransition(replacementBot, this.#flow.reserveSpawn(replacementBot) ?? slot)
    const wasLastRival = teamsBefore > 1 && this.#flow.teams().length <= 1
    if (wasLastRival && this.#flow.match.next.kind !== 'over') this.#flow.endByForfeit()
  }

  /** Changes nothing else: the player keeps their team, score and place. */
  rename(id: string, name: string): void {
    const slot = this.#roster.findHuman(id)
    if (slot) this.#roster.rename(slot, name)
  }

  /** A dropped player keeps their slot, and loads again when they are back. */
  setConnected(id: string, connected: boolean): void {
    const slot = this.#roster.findHuman(id)
    if (!slot) return
    slot.connected = connected
    if (!connected) return
    this.#rejoin(slot)
    // One who is being put back on the pad that started the last match must not start it again.
    slot.hasJustJoined = this.#flow.inLobby() && slot.spawnCommand.position === null
  }

  reportLoad(id: string, sequence: number, outcome: 'synced' | 'failed'): void {
    const slot = this.#roster.findHuman(id)
    if (!slot || !awaitsLoadReport(slot, sequence)) return
    const others = this.#roster.slots.filter((other) => this.#flow.isInPlay(other))
    slot.status = outcome
    // While a late player was loading, someone may have walked onto their spawn point.
    const isLate = outcome === 'synced' && this.#flow.match.phase === 'playing'
    if (isLate && this.#roster.hasLostSpawn(slot, others)) teleport(slot, this.#flow.reserveSpawn(slot, others) ?? slot)
  }

  move(id: string, sequence: number, to: Vec3, time: number): void {
    const { exits } = this.#options
    const slot = this.#roster.findHuman(id)
    if (!slot || sequence !== slot.spawnCommand.sequence || slot.status !== 'synced') return
    // After a spawn command with no position, the first move is believed: it says where the player is.
    if (slot.spawnCommand.position === null && slot.moveBudget.highestY === null) {
      slot.position = null
      slot.moveBudget.highestY = to[1]
    }
    const isChecked =
      exits !== undefined && this.#flow.isParticipant(slot) && this.#flow.match.rules.topSpeed < Infinity
    const isAccepted = isChecked ? tryChargeMove(slot, to, exits) : true
    if (isAccepted) applyMove(slot, to, time)
    else this.#refuseMove(slot)
  }

  start(id: string, mode: string): void {
    const slot = this.#roster.findHuman(id)
    if (!slot) return
    // Asking for the lobby from the lobby disturbs nobody else, but the page still needs a command to answer.
    if (this.#flow.inLobby() && mode === LOBBY) spawnWithTransition(slot, { position: null })
    else if (this.#flow.inLobby()) this.#flow.startMode(mode, [slot])
    else if (slot === oldestConnected(this.#roster.slots)) this.#replaceMatch(slot, mode)
    else notify(slot, 'Only the player who has been here longest can end a match.')
  }

  tick(seconds: number): void {
    const { phase, rules } = this.#flow.match
    for (const slot of this.#roster.humans) {
      const mayMove = !this.#flow.isParticipant(slot) || MOVING_PHASES.includes(phase)
      if (mayMove && slot.status === 'synced') refillMoveBudget(slot.moveBudget, rules.topSpeed, seconds)
    }
    this.#flow.tick(seconds)
  }

  #fillVacancy(slot: PlayerSlot): void {
    if (!this.#flow.inLobby() && this.#flow.match.next.kind !== 'over')
      this.#roster.fillVacancy(slot, this.#flow.match.rules)
  }

  #rejoin(slot: PlayerSlot): void {
    if (slot.team === null) {
      // The match may have begun without them.
      this.#fillVacancy(slot)
      if (slot.team !== null) {
        spawnWithTransition(slot, this.#flow.reserveSpawn(slot) ?? { position: null })
        return
      }
    }
    if (slot.status !== 'synced') {
      spawnWithTransition(slot, slot.spawnCommand)
      return
    }
    // They go on from where they were. The budget is kept, or each reconnection would be worth a few metres.
    const { moveBudget } = slot
    spawnWithTransition(slot, { position: this.#flow.inLobby() ? null : slot.position })
    slot.moveBudget = moveBudget
    slot.reservedSpawn = null
  }

  #refuseMove(slot: PlayerSlot): void {
    // The budget is kept, or each refusal would be worth a few metres, and a climb of any height.
    const { moveBudget } = slot
    teleport(slot, { position: slot.position })
    slot.moveBudget = moveBudget
  }

  #replaceMatch(requester: PlayerSlot, mode: string): void {
    const before = this.#flow.match
    this.#flow.startMode(mode, [requester])
    if (this.#flow.match === before) return
    for (const slot of this.#roster.humans) {
      if (slot !== requester) notify(slot, `${requester.name} ended the match.`)
    }
  }
}
