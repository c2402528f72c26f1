import type { SpawnPoint } from '../../format/manifest.ts'
import type { Vec3 } from '../../format/space.ts'
import { asError } from '../../tasks/retry.ts'
import { barrierState, spawnWithTransition, teleport } from './barrier.ts'
import type { FindBotRoute } from './bot-walker.ts'
import { LOBBY } from './lobby.ts'
import type { Phase, Round } from './mode.ts'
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
  /** Without it, bots go straight. */
  findBotRoute?: FindBotRoute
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
export class MatchFlow {
  readonly #roster: Roster
  readonly #options: MatchFlowOptions
  readonly #lobby: Rules
  readonly #modes: Round['modes']
  /** The sum of all ticks, in seconds. */
  #clock = 0
  #match: Match

  constructor(roster: Roster, options: MatchFlowOptions) {
    this.#roster = roster
    this.#options = options
    const { rulebook } = options
    this.#lobby = rulebook.get(LOBBY) as Rules
    this.#modes = [...rulebook.values()]
      .filter((each) => each !== this.#lobby)
      .map(({ name, title }) => ({ name, title }))
    this.#match = this.#createMatch(this.#lobby)
    this.runModeCode(() => this.#beginRound())
  }

  get match(): Readonly<Match> {
    return this.#match
  }

  inLobby(): boolean {
    return this.#match.phase === 'lobby'
  }

  /** The teams that have players. */
  teams(): string[] {
    const withPlayers = new Set(this.#roster.slots.flatMap(({ team }) => team ?? []))
    if (!this.#match.rules.teams) return [...withPlayers]
    return this.#match.rules.teams.map(({ name }) => name).filter((name) => withPlayers.has(name))
  }

  /** Whether a player takes part in this round, loaded or not. In the lobby, everyone does. */
  isParticipant({ team }: PlayerSlot): boolean {
    return this.inLobby() || (team !== null && this.#playsThisRound(team))
  }

  /** Whether a participant is connected and has spawned. */
  isInPlay(slot: PlayerSlot): boolean {
    return this.isParticipant(slot) && slot.status === 'synced' && slot.connected
  }

  /** Reserves a spawn point that is clear of `others`, by default the participants. Null in a mode that has none. */
  reserveSpawn(slot: PlayerSlot, others: readonly PlayerSlot[] = this.#participants()): SpawnPoint | null {
    return this.#roster.reserveSpawn(slot, this.#match.rules, others)
  }

  /** Starts a mode, or tells `requesters` why it cannot be started. */
  startMode(name: string, requesters: readonly PlayerSlot[]): void {
    const { rulebook } = this.#options
    const rules = rulebook.get(name)
    if (rules && (rules === this.#lobby || playerCountFor(rules, this.#roster.connectedHumans.length))) {
      this.#beginMatch(rules)
      return
    }
    const refusal = rules
      ? `${rules.title} needs at least ${rules.playerCounts[0]} players.`
      : `There is no mode "${name}". There are: ${[...rulebook.keys()].join(', ')}.`
    for (const slot of requesters) notify(slot, refusal)
  }

  /** Runs some of the mode's code. If it throws, the match ends and the result is undefined. */
  runModeCode<Result>(run: () => Result): Result | undefined {
    try {
      return run()
    } catch (cause) {
      const error = new Error(`Mode "${this.#match.rules.name}" has failed: ${asError(cause).message}.`, { cause })
      // A lobby that has thrown is not begun again, since it might throw for ever.
      if (this.inLobby()) this.#match.activeRound = this.#createEmptyRound(this.#lobby)
      else this.#beginMatch(this.#lobby)
      this.#notifyAll(error.message)
      this.#options.onError(error)
      return undefined
    }
  }

  returnToLobby(): void {
    this.#beginMatch(this.#lobby)
  }

  /** Ends the match at once. The teams that still have players win. */
  endByForfeit(): void {
    this.#match.next = { kind: 'over', winners: this.teams() }
    this.#enterPhase('finished')
  }

  tick(seconds: number): void {
    this.#clock += seconds
    this.#match.secondsInPhase += seconds
    this.runModeCode(() => this.#advancePhase(seconds))
  }

  #playsThisRound(team: string): boolean {
    return this.#match.tiedTeams?.includes(team) ?? true
  }

  #participants(): PlayerSlot[] {
    return this.#roster.slots.filter((slot) => this.isParticipant(slot))
  }

  #notifyAll(text: string): void {
    for (const slot of this.#roster.humans) notify(slot, text)
  }

  #enterPhase(phase: Phase): void {
    this.#match.phase = phase
    this.#match.secondsInPhase = 0
  }

  #createRound(rules: Rules, number: number): ActiveRound {
    return openRound(rules, {
      number,
      isTieBreaker: number > rules.rounds,
      modes: this.#modes,
      random: this.#options.random,
      phase: () => this.#match.phase,
      teams: () => this.teams().filter((team) => this.#playsThisRound(team)),
      slotsInPlay: () => this.#roster.slots.filter((slot) => this.isInPlay(slot)),
      respawn: (slot) => teleport(slot, this.reserveSpawn(slot) ?? slot),
      findBotRoute: this.#options.findBotRoute,
    })
  }

  /** A round that runs none of the mode's code. It stands in until the real one has opened, which may throw. */
  #createEmptyRound(rules: Rules): ActiveRound {
    return this.#createRound({ ...rules, round: undefined }, 1)
  }

  #createMatch(rules: Rules): Match {
    return {
      rules,
      phase: rules === this.#lobby ? 'lobby' : 'loading',
      secondsInPhase: 0,
      activeRound: this.#createEmptyRound(rules),
      outcomes: [],
      next: { kind: 'round', teams: [] },
      tiedTeams: null,
    }
  }

  /** Where a player goes in a mode that has no spawn points. Null leaves them where they are. */
  #fallbackPosition(slot: PlayerSlot): Vec3 | null {
    if (slot.isBot) return slot.position ?? this.#roster.humans[0].position
    return this.inLobby() ? slot.lobbyPosition : null
  }

  #spawnEveryone(): void {
    const placed: PlayerSlot[] = []
    for (const slot of this.#roster.slots) {
      spawnWithTransition(slot, this.reserveSpawn(slot, placed) ?? { position: this.#fallbackPosition(slot) })
      if (this.isParticipant(slot)) placed.push(slot)
    }
  }

  #beginRound(): void {
    const { rules, next, outcomes } = this.#match
    this.#match.tiedTeams = next.kind === 'tie-breaker' ? next.teams : null
    if (!this.inLobby()) {
      this.#enterPhase('loading')
      const spectators = this.#roster.connectedHumans.filter(({ team }) => team === null)
      for (const slot of spectators) this.#roster.fillVacancy(slot, rules)
    }
    this.#spawnEveryone()
    this.#match.activeRound = this.#createRound(rules, outcomes.length + 1)
  }

  #beginMatch(rules: Rules): void {
    if (this.inLobby()) {
      for (const slot of this.#roster.slots) slot.lobbyPosition = slot.position
    }
    this.#roster.clearTeams()
    this.#match = this.#createMatch(rules)
    this.runModeCode(() => {
      if (rules !== this.#lobby) this.#roster.formTeams(rules)
      this.#beginRound()
    })
  }

  #finishRound(winner: string | null): void {
    this.#match.outcomes.push(winner)
    this.#match.next = nextStepOf(this.#match.rules, this.teams(), this.#match.outcomes)
    this.#enterPhase('finished')
  }

  #advanceRound(seconds: number): void {
    const { phase, activeRound } = this.#match
    activeRound.advance(seconds, this.#clock)
    const requestedMode = activeRound.takeRequestedMode()
    if (requestedMode !== null) this.startMode(requestedMode, this.#roster.humans)
    else if (phase === 'playing' && activeRound.outcome) this.#finishRound(activeRound.outcome.winner)
  }

  #checkBarrier(): void {
    const { rules, secondsInPhase } = this.#match
    // If no connected human takes part, the spectators are waited for.
    const awaited = this.#roster.connectedHumans.some((slot) => this.isParticipant(slot))
      ? this.#participants()
      : this.#roster.slots
    const state = barrierState(awaited, secondsInPhase >= this.#options.deadline)
    if (state === 'open') this.#enterPhase('intro')
    if (state === 'failed') {
      this.#beginMatch(this.#lobby)
      this.#notifyAll(`${rules.title} could not be loaded.`)
    }
  }

  #endTimedPhase(): void {
    if (this.#match.phase === 'intro') this.#enterPhase('countdown')
    else if (this.#match.phase === 'countdown') this.#enterPhase('playing')
    else if (this.#match.next.kind === 'over') this.#beginMatch(this.#lobby)
    else this.#beginRound()
  }

  #advancePhase(seconds: number): void {
    const { phase, secondsInPhase, rules } = this.#match
    if (phase === 'lobby' || phase === 'playing') this.#advanceRound(seconds)
    else if (phase === 'loading') this.#checkBarrier()
    else if (secondsInPhase >= rules.seconds[phase]) this.#endTimedPhase()
  }
}
