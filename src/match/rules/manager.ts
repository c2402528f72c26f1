import type { Vec3 } from '../../format/space.ts'
import { asError } from '../../streaming/retry.ts'
import { put, report, summon, verdictOn } from './barrier.ts'
import { LOBBY } from './lobby.ts'
import type { Phase } from './mode.ts'
import { earn, type PathExit, spend, step } from './moves.ts'
import { notify, type PlayerSlot } from './player-slot.ts'
import { createRoster } from './roster.ts'
import { type ActiveRound, openRound } from './round.ts'
import type { Rulebook, Rules } from './rulebook.ts'
import { type Next, whatIsNext } from './standings.ts'
import { headcount } from './teams.ts'

export interface ManagerOptions {
  rulebook: Rulebook
  random(): number
  /** Seconds for which play waits for slow players. */
  deadline?: number
  /** The world's paths. With them, moves are checked; without, as when a page plays alone, they are believed. */
  doors?: readonly PathExit[]
  /** Hears of a mode's code that has thrown. The game has gone back to the lobby. */
  onError(error: Error): void
}

/** One mode, from its start to its end. */
export interface Match {
  readonly rules: Rules
  phase: Phase
  /** Seconds in this phase. */
  waited: number
  play: ActiveRound
  outcomes: (string | null)[]
  /** What is being played, and once it has finished, what follows. */
  next: Next
  /** In a tie-breaker, the teams that take part. */
  tied: string[] | null
}

/** Owns the active mode, the players and the phases. It has no clock and no connection of its own. */
export interface Manager {
  readonly match: Readonly<Match>
  readonly slots: readonly PlayerSlot[]
  readonly deadline: number
  /** The teams that have players. */
  teams(): string[]
  /** Whether a player has been spawned, and counts. */
  isInPlay(slot: PlayerSlot): boolean
  join(id: string, name: string): void
  leave(id: string): void
  /** A dropped player keeps their slot, and loads again when they are back. */
  connect(id: string, connected: boolean): void
  report(id: string, sequence: number, outcome: 'synced' | 'failed'): void
  move(id: string, sequence: number, to: Vec3, time: number): void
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
  const contends = ({ team }: PlayerSlot): boolean =>
    inLobby() || (team !== null && (match.tied?.includes(team) ?? true))
  const contenders = (): PlayerSlot[] => roster.slots.filter(contends)
  const isInPlay = (slot: PlayerSlot): boolean => contends(slot) && slot.status === 'synced' && slot.connected
  const mayMove = (slot: PlayerSlot): boolean =>
    !contends(slot) || ['lobby', 'playing', 'finished'].includes(match.phase)
  const enter = (phase: Phase): unknown => Object.assign(match, { phase, waited: 0 })
  const spawnFor = (slot: PlayerSlot, others = contenders()) => roster.reserve(slot, match.rules, others)
  function teams(): string[] {
    const manned = new Set(roster.slots.flatMap(({ team }) => team ?? []))
    return match.rules.teams?.map(({ name }) => name).filter((name) => manned.has(name)) ?? [...manned]
  }

  const open = (rules: Rules, number: number): ActiveRound =>
    openRound(rules, {
      number,
      isTieBreaker: number > rules.rounds,
      modes,
      random,
      phase: () => match.phase,
      teams: () => teams().filter((team) => match.tied?.includes(team) ?? true),
      slots: () => roster.slots.filter(isInPlay),
      respawn: (slot) => put(slot, spawnFor(slot) ?? slot),
    })

  function beginRound(): void {
    const { rules, next, outcomes } = match
    if (!inLobby()) enter('loading')
    match.tied = next.is === 'tie-breaker' ? next.teams : null
    for (const slot of inLobby() ? [] : roster.people) if (slot.team === null) roster.admit(slot, rules)
    const placed: PlayerSlot[] = []
    for (const slot of roster.slots) {
      // With no spawn points, people stay where they are, bots join them, and the lobby takes them back to where they left it.
      const otherwise = slot.isBot ? (slot.position ?? roster.people[0].position) : inLobby() ? slot.home : null
      summon(slot, spawnFor(slot, placed) ?? { position: otherwise })
      if (contends(slot)) placed.push(slot)
    }
    match.play = open(rules, outcomes.length + 1)
  }

  function begin(rules: Rules): void {
    if (match?.phase === 'lobby') for (const slot of roster.slots) slot.home = slot.position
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
      for (const slot of roster.people) notify(slot, error.message)
      onError(error)
      return undefined
    }
  }

  function start(name: string, askers: readonly PlayerSlot[]): void {
    const rules = rulebook.get(name)
    if (rules && (rules === lobby || headcount(rules, roster.people.length))) begin(rules)
    else
      for (const slot of askers)
        notify(
          slot,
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
      const people = contenders().some(({ isBot }) => !isBot) ? contenders() : roster.slots
      const verdict = verdictOn(people, waited >= deadline)
      if (verdict === 'go') enter('intro')
      if (verdict !== 'give up') return
      begin(lobby)
      for (const slot of roster.people) notify(slot, `${rules.title} could not be loaded.`)
    } else if (waited >= rules.seconds[phase]) {
      if (phase !== 'finished') enter(phase === 'intro' ? 'countdown' : 'playing')
      else if (next.is === 'over') begin(lobby)
      else beginRound()
    }
  }

  /** Calls `act` with a person's slot. Nobody speaks for a bot, or for one who has left. */
  function asPerson(id: string, act: (slot: PlayerSlot) => void): void {
    const slot = roster.find(id)
    if (slot && !slot.isBot) act(slot)
  }

  begin(lobby)
  return {
    get match() {
      return match
    },
    get slots() {
      return roster.slots
    },
    deadline,
    teams,
    isInPlay,
    guard,
    join(id, name) {
      const slot = roster.add(id, name)
      if (!inLobby() && match.next.is !== 'over') roster.admit(slot, match.rules)
      // In the lobby, a newcomer stays where their page has started them.
      summon(slot, (!inLobby() && spawnFor(slot)) || { position: null })
    },
    leave: (id) =>
      asPerson(id, (slot) => {
        const rivals = teams().length
        const bot = roster.remove(slot, match.rules)
        if (inLobby()) return
        if (roster.people.length === 0) return begin(lobby)
        if (bot) summon(bot, spawnFor(bot) ?? slot)
        if (rivals < 2 || teams().length > 1 || match.next.is === 'over') return
        match.next = { is: 'over', winners: teams() }
        enter('finished')
      }),
    connect: (id, connected) =>
      asPerson(id, (slot) => {
        slot.connected = connected
        if (!connected) return
        if (slot.status === 'loading') return summon(slot, slot.spawnCommand)
        const { allowance } = slot
        summon(slot, { position: inLobby() ? null : slot.position })
        Object.assign(slot, { allowance, spawn: null })
      }),
    report: (id, sequence, outcome) =>
      asPerson(id, (slot) => {
        const others = roster.slots.filter(isInPlay)
        // The point of one who joins late may have been walked onto meanwhile.
        if (report(slot, sequence, outcome) && match.phase === 'playing' && roster.hasLostSpawn(slot, others))
          put(slot, spawnFor(slot, others) ?? slot)
      }),
    move: (id, sequence, to, time) =>
      asPerson(id, (slot) => {
        if (sequence !== slot.spawnCommand.sequence || slot.status !== 'synced') return
        const isChecked = doors && contends(slot) && match.rules.topSpeed < Infinity
        // With no order to stand anywhere, the first move says where the player is.
        const isFirst = slot.spawnCommand.position === null && slot.allowance.ceiling === null
        if (isFirst) Object.assign(slot, { position: null, allowance: { ...slot.allowance, ceiling: to[1] } })
        if (!isChecked || spend(slot, to, doors)) return step(slot, to, time)
        const { allowance } = slot
        put(slot, { position: slot.position })
        // Or each refusal would be worth a few metres, and a climb of any height.
        slot.allowance = allowance
      }),
    start: (id, mode) =>
      asPerson(id, (slot) => {
        if (inLobby() && mode === LOBBY) summon(slot, { position: null })
        else if (inLobby() || slot === roster.people.find(({ connected }) => connected)) start(mode, [slot])
        else notify(slot, 'Only the player who has been here longest can end a match.')
      }),
    tick(seconds) {
      clock += seconds
      match.waited += seconds
      for (const slot of roster.people)
        if (mayMove(slot) && slot.status === 'synced') earn(slot, match.rules.topSpeed, seconds)
      guard(() => advance(seconds))
    },
  }
}
