import type { Vec3 } from '../../format/space.ts'
import { asError } from '../../streaming/retry.ts'
import { put, report, summon, verdictOn } from './barrier.ts'
import { LOBBY } from './lobby.ts'
import type { Phase } from './mode.ts'
import { type Door, earn, spend, step } from './moves.ts'
import { notify, type Seat } from './player-slot.ts'
import { createRoster } from './roster.ts'
import { openRound, type Play } from './round.ts'
import type { Rulebook, Rules } from './rulebook.ts'
import { type Next, whatIsNext } from './standings.ts'
import { headcount } from './teams.ts'

export interface ManagerOptions {
  rulebook: Rulebook
  random(): number
  /** Seconds for which play waits for slow players. */
  deadline?: number
  /** The world's paths. With them, moves are checked; without, as when a page plays alone, they are believed. */
  doors?: readonly Door[]
  /** Hears of a mode's code that has thrown. The game has gone back to the lobby. */
  onError(error: Error): void
}

/** One mode, from its start to its end. */
export interface Match {
  readonly rules: Rules
  phase: Phase
  /** Seconds in this phase. */
  waited: number
  play: Play
  outcomes: (string | null)[]
  /** What is being played, and once it has finished, what follows. */
  next: Next
  /** In a tie-breaker, the teams that take part. */
  tied: string[] | null
}

/** Owns the active mode, the players and the phases. It has no clock and no connection of its own. */
export interface Manager {
  readonly match: Readonly<Match>
  readonly seats: readonly Seat[]
  readonly deadline: number
  /** The teams that have players. */
  teams(): string[]
  /** Whether a player has been spawned, and counts. */
  isInPlay(seat: Seat): boolean
  join(id: string, name: string): void
  leave(id: string): void
  /** A dropped player keeps their seat, and loads again when they are back. */
  connect(id: string, connected: boolean): void
  report(id: string, ticket: number, outcome: 'synced' | 'failed'): void
  move(id: string, ticket: number, to: Vec3, time: number): void
  start(id: string, mode: string): void
  /** Runs some of the mode's code. If it throws, the match ends. */
  guard<Result>(run: () => Result): Result | undefined
  tick(seconds: number): void
}

export const DEADLINE_SECONDS = 30

export function createManager({
  rulebook,
  random,
  deadline = DEADLINE_SECONDS,
  doors,
  onError,
}: ManagerOptions): Manager {
  const roster = createRoster(random)
  const lobby = rulebook.get(LOBBY) as Rules
  const modes = [...rulebook.values()].filter((each) => each !== lobby).map(({ name, title }) => ({ name, title }))
  let clock = 0
  let match: Match

  const inLobby = (): boolean => match.phase === 'lobby'
  const contends = ({ team }: Seat): boolean => inLobby() || (team !== null && (match.tied?.includes(team) ?? true))
  const contenders = (): Seat[] => roster.seats.filter(contends)
  const isInPlay = (seat: Seat): boolean => contends(seat) && seat.status === 'synced' && seat.connected
  const mayMove = (seat: Seat): boolean => !contends(seat) || ['lobby', 'playing', 'finished'].includes(match.phase)
  const enter = (phase: Phase): unknown => Object.assign(match, { phase, waited: 0 })
  const spawnFor = (seat: Seat, others = contenders()) => roster.reserve(seat, match.rules, others)
  function teams(): string[] {
    const manned = new Set(roster.seats.flatMap(({ team }) => team ?? []))
    return match.rules.teams?.map(({ name }) => name).filter((name) => manned.has(name)) ?? [...manned]
  }

  const open = (rules: Rules, number: number): Play =>
    openRound(rules, {
      number,
      isTieBreaker: number > rules.rounds,
      modes,
      random,
      phase: () => match.phase,
      teams: () => teams().filter((team) => match.tied?.includes(team) ?? true),
      seats: () => roster.seats.filter(isInPlay),
      respawn: (seat) => put(seat, spawnFor(seat) ?? seat),
    })

  function beginRound(): void {
    const { rules, next, outcomes } = match
    if (!inLobby()) enter('loading')
    match.tied = next.is === 'tie-breaker' ? next.teams : null
    for (const seat of inLobby() ? [] : roster.people) if (seat.team === null) roster.admit(seat, rules)
    const placed: Seat[] = []
    for (const seat of roster.seats) {
      // With no spawn points, people stay where they are, bots join them, and the lobby takes them back to where they left it.
      const otherwise = seat.isBot ? (seat.position ?? roster.people[0].position) : inLobby() ? seat.home : null
      summon(seat, spawnFor(seat, placed) ?? { position: otherwise })
      if (contends(seat)) placed.push(seat)
    }
    match.play = open(rules, outcomes.length + 1)
  }

  function begin(rules: Rules): void {
    if (match?.phase === 'lobby') for (const seat of roster.seats) seat.home = seat.position
    roster.disband()
    // Until the mode's own round has opened, as it will not if it throws, there is one that does nothing.
    const play = open({ ...rules, round: undefined }, 1)
    const phase = rules === lobby ? 'lobby' : 'loading'
    match = { rules, phase, waited: 0, play, outcomes: [], next: { is: 'round', teams: [] }, tied: null }
    guard(() => {
      if (rules !== lobby) roster.lineUp(rules)
      beginRound()
    })
  }

  function guard<Result>(run: () => Result): Result | undefined {
    try {
      return run()
    } catch (cause) {
      const error = new Error(`Mode "${match.rules.name}" has failed: ${asError(cause).message}.`, { cause })
      if (inLobby()) match.play = open({ ...lobby, round: undefined }, 1)
      else begin(lobby)
      for (const seat of roster.people) notify(seat, error.message)
      onError(error)
      return undefined
    }
  }

  function start(name: string, askers: readonly Seat[]): void {
    const rules = rulebook.get(name)
    if (rules && (rules === lobby || headcount(rules, roster.people.length))) begin(rules)
    else
      for (const seat of askers)
        notify(
          seat,
          rules
            ? `${rules.title} needs at least ${rules.counts[0]} players.`
            : `There is no mode "${name}". There are: ${[...rulebook.keys()].join(', ')}.`,
        )
  }

  function finish(winner: string | null): void {
    match.outcomes.push(winner)
    match.next = whatIsNext(match.rules, teams(), match.outcomes)
    enter('finished')
  }

  function advance(seconds: number): void {
    const { phase, waited, play, rules, next } = match
    if (phase === 'lobby' || phase === 'playing') {
      play.advance(seconds, clock)
      const request = play.takeRequest()
      if (request !== null) start(request, roster.people)
      else if (phase === 'playing' && play.outcome) finish(play.outcome.winner)
    } else if (phase === 'loading') {
      // If only bots take part, those who watch are waited for.
      const people = contenders().some(({ isBot }) => !isBot) ? contenders() : roster.seats
      const verdict = verdictOn(people, waited >= deadline)
      if (verdict === 'go') enter('intro')
      if (verdict !== 'give up') return
      begin(lobby)
      for (const seat of roster.people) notify(seat, `${rules.title} could not be loaded.`)
    } else if (waited >= rules.seconds[phase]) {
      if (phase !== 'finished') enter(phase === 'intro' ? 'countdown' : 'playing')
      else if (next.is === 'over') begin(lobby)
      else beginRound()
    }
  }

  /** Calls `act` with a person's seat. Nobody speaks for a bot, or for one who has left. */
  function asPerson(id: string, act: (seat: Seat) => void): void {
    const seat = roster.find(id)
    if (seat && !seat.isBot) act(seat)
  }

  begin(lobby)
  return {
    get match() {
      return match
    },
    get seats() {
      return roster.seats
    },
    deadline,
    teams,
    isInPlay,
    guard,
    join(id, name) {
      const seat = roster.add(id, name)
      if (!inLobby() && match.next.is !== 'over') roster.admit(seat, match.rules)
      // In the lobby, a newcomer stays where their page has started them.
      summon(seat, (!inLobby() && spawnFor(seat)) || { position: null })
    },
    leave: (id) =>
      asPerson(id, (seat) => {
        const rivals = teams().length
        const bot = roster.remove(seat, match.rules)
        if (inLobby()) return
        if (roster.people.length === 0) return begin(lobby)
        if (bot) summon(bot, spawnFor(bot) ?? seat)
        if (rivals < 2 || teams().length > 1 || match.next.is === 'over') return
        match.next = { is: 'over', winners: teams() }
        enter('finished')
      }),
    connect: (id, connected) =>
      asPerson(id, (seat) => {
        seat.connected = connected
        if (!connected) return
        if (seat.status === 'loading') return summon(seat, seat.order)
        const { allowance } = seat
        summon(seat, { position: inLobby() ? null : seat.position })
        Object.assign(seat, { allowance, spawn: null })
      }),
    report: (id, ticket, outcome) =>
      asPerson(id, (seat) => {
        const others = roster.seats.filter(isInPlay)
        // The point of one who joins late may have been walked onto meanwhile.
        if (report(seat, ticket, outcome) && match.phase === 'playing' && roster.hasLostSpawn(seat, others))
          put(seat, spawnFor(seat, others) ?? seat)
      }),
    move: (id, ticket, to, time) =>
      asPerson(id, (seat) => {
        if (ticket !== seat.order.ticket || seat.status !== 'synced') return
        const isChecked = doors && contends(seat) && match.rules.topSpeed < Infinity
        // With no order to stand anywhere, the first move says where the player is.
        const isFirst = seat.order.position === null && seat.allowance.ceiling === null
        if (isFirst) Object.assign(seat, { position: null, allowance: { ...seat.allowance, ceiling: to[1] } })
        if (!isChecked || spend(seat, to, doors)) return step(seat, to, time)
        const { allowance } = seat
        put(seat, { position: seat.position })
        // Or each refusal would be worth a few metres, and a climb of any height.
        seat.allowance = allowance
      }),
    start: (id, mode) =>
      asPerson(id, (seat) => {
        if (inLobby() && mode === LOBBY) summon(seat, { position: null })
        else if (inLobby() || seat === roster.people.find(({ connected }) => connected)) start(mode, [seat])
        else notify(seat, 'Only the player who has been here longest can end a match.')
      }),
    tick(seconds) {
      clock += seconds
      match.waited += seconds
      for (const seat of roster.people)
        if (mayMove(seat) && seat.status === 'synced') earn(seat, match.rules.topSpeed, seconds)
      guard(() => advance(seconds))
    },
  }
}
