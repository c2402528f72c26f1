import type { Vec3 } from '../../format/space.ts'
import { type MovingPlayer, watchArea } from './areas.ts'
import { BotWalker, type FindBotRoute } from './bot-walker.ts'
import { readSteering } from './hook-results.ts'
import type { Player, Round, RoundRules, Steering } from './mode.ts'
import { applyMove, moveTowards } from './moves.ts'
import type { PlayerSlot } from './player-slot.ts'
import { fold, type Rules } from './rulebook.ts'
import { leaders } from './standings.ts'

/** What a round needs from the match that it is part of. */
export interface RoundHost extends Pick<Round, 'number' | 'isTieBreaker' | 'modes' | 'random'> {
  phase(): Round['phase']
  teams(): readonly string[]
  slotsInPlay(): readonly PlayerSlot[]
  respawn(slot: PlayerSlot): void
  findBotRoute?: FindBotRoute
}

/** A round that is running. Opening it, advancing it and calling its hooks run the mode's code, which may throw. */
export interface ActiveRound {
  readonly round: Round
  readonly hooks: RoundRules
  /** Set once the mode has ended it. */
  readonly outcome: { winner: string | null } | null
  /** Returns the mode that `round.start` has asked for, and forgets it. */
  takeRequestedMode(): string | null
  /** Lets `seconds` of play pass. `clock` is the time that the bots' poses are given. */
  advance(seconds: number, clock: number): void
}

type SpawnedSlot = PlayerSlot & MovingPlayer

const hasPosition = (slot: PlayerSlot): slot is SpawnedSlot => slot.position !== null

interface RunningTimer {
  endsAt: number
  onEnd?: () => void
}

function fireTimers(timers: Set<RunningTimer>, elapsed: number): void {
  // A callback may add timers, which wait for the next tick, and may cancel ones that are still in this copy.
  for (const timer of [...timers]) {
    const isDue = timers.has(timer) && timer.endsAt <= elapsed
    if (!isDue) continue
    timers.delete(timer)
    timer.onEnd?.()
  }
}

/** With a team for each player, a player's new name means their team too. */
function teamCalled(name: string, rules: Rules, host: RoundHost): string {
  if (rules.teams || host.teams().includes(name)) return name
  return host.slotsInPlay().find((slot) => slot.name === name)?.team ?? name
}

function findTeam(who: string | Player, rules: Rules, host: RoundHost): string {
  const team = typeof who === 'string' ? teamCalled(who, rules, host) : who.team
  const isKnown = rules.teams?.some(({ name }) => name === team) ?? true
  if (team === null || !isKnown) throw new Error(`there is no team ${JSON.stringify(team)}`)
  return team
}

type MoveBot = (bot: SpawnedSlot, steering: Steering, seconds: number) => Vec3

/** The navmesh is that of the lobby's world, so a mode in another has none. */
function createBotMover({ world, solids }: Rules, findRoute: FindBotRoute | undefined): MoveBot {
  const walkers = new WeakMap<PlayerSlot, BotWalker>()
  return (bot, steering, seconds) => {
    const { to, speed, straight } = steering
    const walks = !straight && world === null && speed > 0 && speed < Infinity
    if (!findRoute || !walks) return moveTowards(bot.position, to, speed * seconds)
    const walker = walkers.get(bot) ?? new BotWalker(findRoute, solids)
    walkers.set(bot, walker)
    return walker.step(bot.position, steering, seconds)
  }
}

export function openRound(rules: Rules, host: RoundHost): ActiveRound {
  const scores = new Map<string, number>()
  const timers = new Set<RunningTimer>()
  const players = (): SpawnedSlot[] => host.slotsInPlay().filter(hasPosition)
  const watchers = rules.volumes.map((volume) => watchArea(volume, players))
  const areas = watchers.map(({ area }) => area).sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))
  let outcome: ActiveRound['outcome'] = null
  let requestedMode: string | null = null
  let elapsed = 0
  const teamOf = (who: string | Player): string => findTeam(who, rules, host)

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
      return players()
    },
    area(name) {
      const found = areas.find((area) => fold(area.name) === fold(name))
      if (!found) throw new Error(`its scene has no "${name}-trigger"`)
      return found
    },
    areas: (prefix = '') => areas.filter(({ name }) => fold(name).startsWith(fold(prefix))),
    timer(seconds, onEnd) {
      const timer = { endsAt: elapsed + seconds, onEnd }
      timers.add(timer)
      return {
        get left() {
          return Math.max(0, timer.endsAt - elapsed)
        },
        cancel() {
          timers.delete(timer)
        },
      }
    },
    score(who, points) {
      if (!Number.isFinite(points)) throw new Error(`it scored ${points} points`)
      if (!outcome) scores.set(teamOf(who), round.scoreOf(who) + points)
    },
    scoreOf: (who) => scores.get(teamOf(who)) ?? 0,
    end(winner) {
      const winners = winner === undefined ? leaders(host.teams(), round.scoreOf) : [teamOf(winner)]
      outcome ??= { winner: winners.length === 1 ? winners[0] : null }
    },
    respawn: (player) => host.respawn(player as PlayerSlot),
    start(mode) {
      requestedMode = mode
    },
  }
  const hooks = rules.round?.(round) ?? {}
  const moveBot = createBotMover(rules, host.findBotRoute)

  function steerBots(seconds: number, clock: number): void {
    for (const bot of players().filter(({ isBot }) => isBot)) {
      const steering = readSteering(hooks.steer?.(bot))
      applyMove(bot, steering ? moveBot(bot, steering, seconds) : bot.position, clock)
    }
  }

  return {
    round,
    hooks,
    get outcome() {
      return outcome
    },
    takeRequestedMode() {
      const mode = requestedMode
      requestedMode = null
      return mode
    },
    advance(seconds, clock) {
      elapsed += seconds
      steerBots(seconds, clock)
      for (const watcher of watchers) watcher.emitEntries()
      for (const slot of players()) {
        slot.previousPosition = slot.position
        slot.hasJustJoined = false
      }
      hooks.update?.(seconds)
      fireTimers(timers, elapsed)
      if (elapsed >= rules.seconds.playing) round.end()
    },
  }
}
