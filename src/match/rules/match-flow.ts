import type { SpawnPoint } from '../../format/manifest.ts'
import type { Vec3 } from '../../format/space.ts'
import { asError } from '../../tasks/retry.ts'
import { barrierState, spawnWithTransition, teleport } from './barrier.ts'
import { LOBBY } from './lobby.ts'
import type { Phase } from './mode.ts'
import { notify, type PlayerSlot } from './player-slot.ts'
import type { Roster } from './roster.ts'
import { type ActiveRound, openRound } from './round.ts'
import type { Rulebook, Rules } from './rulebook.ts'
import { type NextStep, nextStepOf } from './standings.ts'
import { playerCountFor } from './teams.ts'

export interface MatchFlowOptions {
  rulebook: Rulebook
  random(): number
  /** Seconds for which the ready barrier waits for slow players. */
  deadline: number
  /** Called when a mode's code has thrown, after the game has gone back to the lobby. */
  onError(error: Error): void
}

/** One mode, from its start to its end. The lobby is a match that stays in one phase. */
export interface Match {
  readonly rules: Rules
  phase: Phase
  secondsInPhase: number
  activeRound: ActiveRound
  /** The winner of each finished round, or null for a draw. */
  outcomes: (string | null)[]
  /** During a round, the step that began it. In `finished`, the step that follows. */
  next: NextStep
  /** In a tie-breaker, the teams that take part. */
  tiedTeams: string[] | null
}

/** Takes the roster through modes, rounds and phases. */
export interface MatchFlow {
  readonly match: Readonly<Match>
  inLobby(): boolean
  /** The teams that have players. */
  teams(): string[]
  /** Whether a player takes part in this round, loaded or not. In the lobby, everyone does. */
  isParticipant(slot: PlayerSlot): boolean
  /** Whether a participant is connected and has spawned. */
  isInPlay(slot: PlayerSlot): boolean
  /** Reserves a spawn point that is clear of `others`, by default the participants. Null in a mode that has none. */
  reserveSpawn(slot: PlayerSlot, others?: readonly PlayerSlot[]): SpawnPoint | null
  /** Starts a mode, or tells `requesters` why it cannot be started. */
  startMode(name: string, requesters: readonly PlayerSlot[]): void
  returnToLobby(): void
  /** Ends the match at once. The teams that still have players win. */
  endByForfeit(): void
  /** Runs some of the mode's code. If it throws, the match ends and the result is undefined. */
  runModeCode<Result>(run: () => Result): Result | undefined
  tick(seconds: number): void
}

export function createMatchFlow(roster: Roster, { rulebook, random, deadline, onError }: MatchFlowOptions): MatchFlow {
  const lobby = rulebook.get(LOBBY) as Rules
  const modes = [...rulebook.values()].filter((each) => each !== lobby).map(({ name, title }) => ({ name, title }))
  /** The sum of all ticks, in seconds. */
  let clock = 0
  let match = createMatch(lobby)

  const inLobby = (): boolean => match.phase === 'lobby'
  const playsThisRound = (team: string): boolean => match.tiedTeams?.includes(team) ?? true
  const isParticipant = ({ team }: PlayerSlot): boolean => inLobby() || (team !== null && playsThisRound(team))
  const participants = (): PlayerSlot[] => roster.slots.filter(isParticipant)
  const isInPlay = (slot: PlayerSlot): boolean => isParticipant(slot) && slot.status === 'synced' && slot.connected

  function teams(): string[] {
    const withPlayers = new Set(roster.slots.flatMap(({ team }) => team ?? []))
    if (!match.rules.teams) return [...withPlayers]
    return match.rules.teams.map(({ name }) => name).filter((name) => withPlayers.has(name))
  }

  function reserveSpawn(slot: PlayerSlot, others: readonly PlayerSlot[] = participants()): SpawnPoint | null {
    return roster.reserveSpawn(slot, match.rules, others)
  }

  function notifyAll(text: string): void {
    for (const slot of roster.humans) notify(slot, text)
  }

  function enterPhase(phase: Phase): void {
    match.phase = phase
    match.secondsInPhase = 0
  }

  function createRound(rules: Rules, number: number): ActiveRound {
    return openRound(rules, {
      number,
      isTieBreaker: number > rules.rounds,
      modes,
      random,
      phase: () => match.phase,
      teams: () => teams().filter(playsThisRound),
      slotsInPlay: () => roster.slots.filter(isInPlay),
      respawn: (slot) => teleport(slot, reserveSpawn(slot) ?? slot),
    })
  }

  /** A round that runs none of the mode's code. It stands in until the real one has opened, which may throw. */
  function createEmptyRound(rules: Rules): ActiveRound {
    return createRound({ ...rules, round: undefined }, 1)
  }

  function createMatch(rules: Rules): Match {
    return {
      rules,
      phase: rules === lobby ? 'lobby' : 'loading',
      secondsInPhase: 0,
      activeRound: createEmptyRound(rules),
      outcomes: [],
      next: { kind: 'round', teams: [] },
      tiedTeams: null,
    }
  }

  /** Where a player goes in a mode that has no spawn points. Null leaves them where they are. */
  function fallbackPosition(slot: PlayerSlot): Vec3 | null {
    if (slot.isBot) return slot.position ?? roster.humans[0].position
    return inLobby() ? slot.lobbyPosition : null
  }

  function spawnEveryone(): void {
    const placed: PlayerSlot[] = []
    for (const slot of roster.slots) {
      spawnWithTransition(slot, reserveSpawn(slot, placed) ?? { position: fallbackPosition(slot) })
      if (isParticipant(slot)) placed.push(slot)
    }
  }

  function beginRound(): void {
    const { rules, next, outcomes } = match
    match.tiedTeams = next.kind === 'tie-breaker' ? next.teams : null
    if (!inLobby()) {
      enterPhase('loading')
      const spectators = roster.connectedHumans.filter(({ team }) => team === null)
      for (const slot of spectators) roster.fillVacancy(slot, rules)
    }
    spawnEveryone()
    match.activeRound = createRound(rules, outcomes.length + 1)
  }

  function beginMatch(rules: Rules): void {
    if (inLobby()) {
      for (const slot of roster.slots) slot.lobbyPosition = slot.position
    }
    roster.clearTeams()
    match = createMatch(rules)
    runModeCode(() => {
      if (rules !== lobby) roster.formTeams(rules)
      beginRound()
    })
  }

  function runModeCode<Result>(run: () => Result): Result | undefined {
    try {
      return run()
    } catch (cause) {
      const error = new Error(`Mode "${match.rules.name}" has failed: ${asError(cause).message}.`, { cause })
      // A lobby that has thrown is not begun again, since it might throw for ever.
      if (inLobby()) match.activeRound = createEmptyRound(lobby)
      else beginMatch(lobby)
      notifyAll(error.message)
      onError(error)
      return undefined
    }
  }

  function startMode(name: string, requesters: readonly PlayerSlot[]): void {
    const rules = rulebook.get(name)
    if (rules && (rules === lobby || playerCountFor(rules, roster.connectedHumans.length))) {
      beginMatch(rules)
      return
    }
    const refusal = rules
      ? `${rules.title} needs at least ${rules.playerCounts[0]} players.`
      : `There is no mode "${name}". There are: ${[...rulebook.keys()].join(', ')}.`
    for (const slot of requesters) notify(slot, refusal)
  }

  function finishRound(winner: string | null): void {
    match.outcomes.push(winner)
    match.next = nextStepOf(match.rules, teams(), match.outcomes)
    enterPhase('finished')
  }

  function advanceRound(seconds: number): void {
    const { phase, activeRound } = match
    activeRound.advance(seconds, clock)
    const requestedMode = activeRound.takeRequestedMode()
    if (requestedMode !== null) startMode(requestedMode, roster.humans)
    else if (phase === 'playing' && activeRound.outcome) finishRound(activeRound.outcome.winner)
  }

  function checkBarrier(): void {
    const { rules, secondsInPhase } = match
    // If no connected human takes part, the spectators are waited for.
    const awaited = roster.connectedHumans.some(isParticipant) ? participants() : roster.slots
    const state = barrierState(awaited, secondsInPhase >= deadline)
    if (state === 'open') enterPhase('intro')
    if (state === 'failed') {
      beginMatch(lobby)
      notifyAll(`${rules.title} could not be loaded.`)
    }
  }

  function endTimedPhase(): void {
    if (match.phase === 'intro') enterPhase('countdown')
    else if (match.phase === 'countdown') enterPhase('playing')
    else if (match.next.kind === 'over') beginMatch(lobby)
    else beginRound()
  }

  function advancePhase(seconds: number): void {
    const { phase, secondsInPhase, rules } = match
    if (phase === 'lobby' || phase === 'playing') advanceRound(seconds)
    else if (phase === 'loading') checkBarrier()
    else if (secondsInPhase >= rules.seconds[phase]) endTimedPhase()
  }

  runModeCode(beginRound)
  return {
    get match() {
      return match
    },
    inLobby,
    teams,
    isParticipant,
    isInPlay,
    reserveSpawn,
    startMode,
    runModeCode,
    returnToLobby: () => beginMatch(lobby),
    endByForfeit() {
      match.next = { kind: 'over', winners: teams() }
      enterPhase('finished')
    },
    tick(seconds) {
      clock += seconds
      match.secondsInPhase += seconds
      runModeCode(() => advancePhase(seconds))
    },
  }
}
