import type { Vec3 } from '../../format/space.ts'
import { awaitsLoadReport, spawnWithTransition, teleport } from './barrier.ts'
import { LOBBY } from './lobby.ts'
import { createMatchFlow, type MatchFlow, type MatchFlowOptions } from './match-flow.ts'
import type { Phase } from './mode.ts'
import { applyMove, type ExitJump, refillMoveBudget, tryChargeMove } from './moves.ts'
import { notify, oldestConnected, type PlayerSlot } from './player-slot.ts'
import { createRoster } from './roster.ts'

export interface ManagerOptions extends Omit<MatchFlowOptions, 'deadline'> {
  /** Seconds for which the ready barrier waits for slow players. Default 30. */
  deadline?: number
  /** The exits of the world's paths. Moves are checked only if this is given, as it is on a server. */
  exits?: readonly ExitJump[]
}

/**
 * Owns the players and the active match, and acts on what players do. It has no clock and no connection of its own.
 * A call with the id of a bot, or of a player who has left, is ignored.
 */
export interface Manager extends Pick<MatchFlow, 'match' | 'teams' | 'isInPlay' | 'runModeCode'> {
  readonly slots: readonly PlayerSlot[]
  readonly deadline: number
  join(id: string, name: string): void
  leave(id: string): void
  /** Changes nothing else: the player keeps their team, score and place. */
  rename(id: string, name: string): void
  /** A dropped player keeps their slot, and loads again when they are back. */
  setConnected(id: string, connected: boolean): void
  reportLoad(id: string, sequence: number, outcome: 'synced' | 'failed'): void
  move(id: string, sequence: number, to: Vec3, time: number): void
  start(id: string, mode: string): void
  tick(seconds: number): void
}

const DEFAULT_DEADLINE_SECONDS = 30
/** In the other phases, participants must stand at their spawns. */
const MOVING_PHASES: readonly Phase[] = ['lobby', 'playing', 'finished']

export function createManager({ deadline = DEFAULT_DEADLINE_SECONDS, exits, ...options }: ManagerOptions): Manager {
  const roster = createRoster(options.random)
  const flow = createMatchFlow(roster, { ...options, deadline })

  function fillVacancy(slot: PlayerSlot): void {
    if (!flow.inLobby() && flow.match.next.kind !== 'over') roster.fillVacancy(slot, flow.match.rules)
  }

  function join(id: string, name: string): void {
    const slot = roster.addHuman(id, name)
    if (flow.inLobby()) {
      // A newcomer stays where their page has started them.
      spawnWithTransition(slot, { position: null })
      slot.hasJustJoined = true
      return
    }
    fillVacancy(slot)
    spawnWithTransition(slot, flow.reserveSpawn(slot) ?? { position: null })
  }

  function leave(id: string): void {
    const slot = roster.findHuman(id)
    if (!slot) return
    const teamsBefore = flow.teams().length
    const replacementBot = roster.remove(slot, flow.match.rules)
    if (flow.inLobby()) return
    if (roster.humans.length === 0) {
      flow.returnToLobby()
      return
    }
    if (replacementBot) spawnWithTransition(replacementBot, flow.reserveSpawn(replacementBot) ?? slot)
    const wasLastRival = teamsBefore > 1 && flow.teams().length <= 1
    if (wasLastRival && flow.match.next.kind !== 'over') flow.endByForfeit()
  }

  function rename(id: string, name: string): void {
    const slot = roster.findHuman(id)
    if (slot) roster.rename(slot, name)
  }

  function rejoin(slot: PlayerSlot): void {
    if (slot.team === null) {
      // The match may have begun without them.
      fillVacancy(slot)
      if (slot.team !== null) {
        spawnWithTransition(slot, flow.reserveSpawn(slot) ?? { position: null })
        return
      }
    }
    if (slot.status !== 'synced') {
      spawnWithTransition(slot, slot.spawnCommand)
      return
    }
    // They go on from where they were. The budget is kept, or each reconnection would be worth a few metres.
    const { moveBudget } = slot
    spawnWithTransition(slot, { position: flow.inLobby() ? null : slot.position })
    slot.moveBudget = moveBudget
    slot.reservedSpawn = null
  }

  function setConnected(id: string, connected: boolean): void {
    const slot = roster.findHuman(id)
    if (!slot) return
    slot.connected = connected
    if (!connected) return
    rejoin(slot)
    // One who is being put back on the pad that started the last match must not start it again.
    slot.hasJustJoined = flow.inLobby() && slot.spawnCommand.position === null
  }

  function reportLoad(id: string, sequence: number, outcome: 'synced' | 'failed'): void {
    const slot = roster.findHuman(id)
    if (!slot || !awaitsLoadReport(slot, sequence)) return
    const others = roster.slots.filter(flow.isInPlay)
    slot.status = outcome
    // While a late player was loading, someone may have walked onto their spawn point.
    const isLate = outcome === 'synced' && flow.match.phase === 'playing'
    if (isLate && roster.hasLostSpawn(slot, others)) teleport(slot, flow.reserveSpawn(slot, others) ?? slot)
  }

  function refuseMove(slot: PlayerSlot): void {
    // The budget is kept, or each refusal would be worth a few metres, and a climb of any height.
    const { moveBudget } = slot
    teleport(slot, { position: slot.position })
    slot.moveBudget = moveBudget
  }

  function move(id: string, sequence: number, to: Vec3, time: number): void {
    const slot = roster.findHuman(id)
    if (!slot || sequence !== slot.spawnCommand.sequence || slot.status !== 'synced') return
    // After a spawn command with no position, the first move is believed: it says where the player is.
    if (slot.spawnCommand.position === null && slot.moveBudget.highestY === null) {
      slot.position = null
      slot.moveBudget.highestY = to[1]
    }
    const isChecked = exits !== undefined && flow.isParticipant(slot) && flow.match.rules.topSpeed < Infinity
    const isAccepted = isChecked ? tryChargeMove(slot, to, exits) : true
    if (isAccepted) applyMove(slot, to, time)
    else refuseMove(slot)
  }

  function replaceMatch(requester: PlayerSlot, mode: string): void {
    const before = flow.match
    flow.startMode(mode, [requester])
    if (flow.match === before) return
    for (const slot of roster.humans) {
      if (slot !== requester) notify(slot, `${requester.name} ended the match.`)
    }
  }

  function start(id: string, mode: string): void {
    const slot = roster.findHuman(id)
    if (!slot) return
    // Asking for the lobby from the lobby disturbs nobody else, but the page still needs a command to answer.
    if (flow.inLobby() && mode === LOBBY) spawnWithTransition(slot, { position: null })
    else if (flow.inLobby()) flow.startMode(mode, [slot])
    else if (slot === oldestConnected(roster.slots)) replaceMatch(slot, mode)
    else notify(slot, 'Only the player who has been here longest can end a match.')
  }

  function tick(seconds: number): void {
    const { phase, rules } = flow.match
    for (const slot of roster.humans) {
      const mayMove = !flow.isParticipant(slot) || MOVING_PHASES.includes(phase)
      if (mayMove && slot.status === 'synced') refillMoveBudget(slot.moveBudget, rules.topSpeed, seconds)
    }
    flow.tick(seconds)
  }

  return {
    get match() {
      return flow.match
    },
    get slots() {
      return roster.slots
    },
    deadline,
    teams: flow.teams,
    isInPlay: flow.isInPlay,
    runModeCode: flow.runModeCode,
    join,
    leave,
    rename,
    setConnected,
    reportLoad,
    move,
    start,
    tick,
  }
}
