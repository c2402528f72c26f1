import { type Mover, watchArea } from './areas.ts'
import type { Player, Round, RoundRules } from './mode.ts'
import { step, towards } from './moves.ts'
import type { PlayerSlot } from './player-slot.ts'
import { fold, type Rules } from './rulebook.ts'
import { leaders } from './standings.ts'

/** What a round asks of the manager. */
export interface RoundHost extends Pick<Round, 'number' | 'isTieBreaker' | 'modes' | 'random'> {
  phase(): Round['phase']
  teams(): readonly string[]
  /** Those who are in play. */
  slots(): readonly PlayerSlot[]
  respawn(slot: PlayerSlot): void
}

/** A round that is running. A mode's own code is called from nowhere else, and may throw. */
export interface ActiveRound {
  readonly round: Round
  readonly hooks: RoundRules
  /** Set once the mode has ended it. */
  readonly outcome: { winner: string | null } | null
  /** The mode that it has asked for, once. */
  takeRequest(): string | null
  /** Lets `seconds` of play pass. `clock` stamps the bots' moves. */
  advance(seconds: number, clock: number): void
}

export function openRound(rules: Rules, host: RoundHost): ActiveRound {
  const scores = new Map<string, number>()
  const timers = new Set<{ ends: number; done?: () => void }>()
  const movers = (): (PlayerSlot & Mover)[] =>
    host.slots().filter((slot): slot is PlayerSlot & Mover => slot.position !== null)
  const watched = rules.volumes.map((volume) => watchArea(volume, movers))
  const areas = watched.map(({ area }) => area).sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))
  let outcome: ActiveRound['outcome'] = null
  let request: string | null = null
  let elapsed = 0

  function teamOf(who: string | Player): string {
    const team = typeof who === 'string' ? who : who.team
    const isKnown = rules.teams?.some(({ name }) => name === team) ?? true
    if (team === null || !isKnown) throw new Error(`there is no team ${JSON.stringify(team)}`)
    return team
  }

  const round: Round = {
    number: host.number,
    isTieBreaker: host.isTieBreaker,
    modes: host.modes,
    random: host.random,
    get phase() {
      return host.phase()
    },
    get elapsed() {
      return elapsed
    },
    get teams() {
      return host.teams()
    },
    get players() {
      return movers()
    },
    area(name) {
      const found = areas.find((area) => fold(area.name) === fold(name))
      if (!found) throw new Error(`its scene has no "${name}-trigger"`)
      return found
    },
    areas: (prefix = '') => areas.filter(({ name }) => fold(name).startsWith(fold(prefix))),
    timer(seconds, done) {
      const timer = { ends: elapsed + seconds, done }
      timers.add(timer)
      return {
        get left() {
          return Math.max(0, timer.ends - elapsed)
        },
        cancel: () => void timers.delete(timer),
      }
    },
    score(who, points) {
      if (!Number.isFinite(points)) throw new Error(`it scored ${points} points`)
      if (!outcome) scores.set(teamOf(who), round.scoreOf(who) + points)
    },
    scoreOf: (who) => scores.get(teamOf(who)) ?? 0,
    end(winner) {
      const ahead = winner === undefined ? leaders(host.teams(), round.scoreOf) : [teamOf(winner)]
      outcome ??= { winner: ahead.length === 1 ? ahead[0] : null }
    },
    respawn: (player) => host.respawn(player as PlayerSlot),
    start(mode) {
      request = mode
    },
  }
  const hooks = rules.round?.(round) ?? {}

  return {
    round,
    hooks,
    get outcome() {
      return outcome
    },
    takeRequest() {
      const mode = request
      request = null
      return mode
    },
    advance(seconds, clock) {
      elapsed += seconds
      for (const bot of movers().filter(({ isBot }) => isBot)) {
        const way = hooks.steer?.(bot)
        step(bot, way ? towards(bot.position, way.to, way.speed * seconds) : bot.position, clock)
      }
      for (const { look } of watched) look()
      for (const slot of movers()) slot.from = slot.position
      hooks.update?.(seconds)
      for (const timer of [...timers]) if (timer.ends <= elapsed && timers.delete(timer)) timer.done?.()
      if (elapsed >= rules.seconds.playing) round.end()
    },
  }
}
