import type { ModeScene, SpawnPoint, Volume } from '../../format/manifest.ts'
import { DISTRIBUTORS } from './distributors.ts'
import { LOBBY, lobby } from './lobby.ts'
import type { Distributor, Mode, Team } from './mode.ts'

/** A mode with its defaults, its distributor and its scene filled in. */
export interface Rules extends Pick<Mode, 'round'> {
  name: string
  title: string
  goal: string
  /** Null for a team each. */
  teams: Team[] | null
  /** The numbers of players that it can be played with, in order. */
  counts: number[]
  distributor: { name: string; distribute: Distributor }
  rounds: number
  tieBreakers: number
  bots: number
  seconds: Required<NonNullable<Mode['seconds']>>
  topSpeed: number
  world: string | null
  hasModeScene: boolean
  spawns: SpawnPoint[]
  volumes: Volume[]
}

/** By name. It always has a lobby. */
export type Rulebook = ReadonlyMap<string, Rules>

/** What the bundle of `modes/` exports: names, each with a file's default export. */
export interface RulesModule {
  modes: [string, Mode][]
  distributors: [string, Distributor][]
}

/** The name under which the bake imports `RulesModule`. */
export type Written = RulesModule

export const MOST_PLAYERS = 16
const USUAL_MOST = 8
const SECONDS = { intro: 4, countdown: 3, playing: Infinity, finished: 5 }

export const fold = (name: string): string => name.normalize().toLowerCase()

/** The numbers of players that a table of teams covers. It throws if it does not add up. */
function countsOf(teams: readonly Team[]): number[] {
  const counts = [...new Set(teams.flatMap(({ sizes }) => Object.keys(sizes).map(Number)))].sort((a, b) => a - b)
  for (const count of counts) {
    const players = `${count} player${count === 1 ? '' : 's'}`
    if (!Number.isInteger(count) || count < 1 || count > MOST_PLAYERS)
      throw new Error(`has sizes for ${players}. A game has 1 to ${MOST_PLAYERS}.`)
    const odd = teams.find(({ sizes }) => !Number.isInteger(sizes[count]) || sizes[count] < 0)
    if (odd) throw new Error(`gives team "${odd.name}" no size for ${players}. Give it a whole number, or 0.`)
    const sum = teams.reduce((total, { sizes }) => total + sizes[count], 0)
    const each = teams.map(({ name, sizes }) => `${name} ${sizes[count]}`).join(', ')
    if (sum !== count) throw new Error(`has teams that add up to ${sum} for ${players} (${each}).`)
  }
  return counts
}

/** A spawn's team is its `team` property, or else its name if a team is called that. */
function spawnsOf({ spawns = [] }: Mode, scene: ModeScene | undefined, teams: Team[] | null): SpawnPoint[] {
  const teamOf = (word: string): string | undefined => teams?.find(({ name }) => fold(name) === fold(word))?.name
  const declared = spawns.map((each, i) => ({ name: `spawns[${i}]`, yaw: 0, priority: 0, enemyRadius: 0, ...each }))
  return [...declared, ...(scene?.spawns ?? [])].map((spawn) => {
    const team = teamOf(spawn.team ?? spawn.name) ?? null
    if (spawn.team && !team) throw new Error(`has no team "${spawn.team}", which its spawn "${spawn.name}" is for.`)
    return { ...spawn, team }
  })
}

function rulesOf(name: string, mode: Mode, scene: ModeScene | undefined, all: Map<string, Distributor>): Rules {
  const teams = Array.isArray(mode.teams) ? mode.teams : null
  if (new Set(teams?.map((team) => fold(team.name))).size < (teams?.length ?? 0))
    throw new Error('has two teams with one name.')
  const { min = 1, max = Math.max(min, USUAL_MOST) } = mode.players ?? {}
  const counts = teams ? countsOf(teams) : Array.from({ length: max - min + 1 }, (_, i) => min + i)
  if (counts.length === 0) throw new Error('allows no number of players.')
  const { distributor = 'balanced' } = mode
  const distribute = all.get(distributor)
  if (!distribute) throw new Error(`names the distributor "${distributor}". There are: ${[...all.keys()].join(', ')}.`)
  const spawns = spawnsOf(mode, scene, teams)
  const homeless = spawns.length > 0 && teams?.find((team) => spawns.every((at) => at.team && at.team !== team.name))
  if (homeless) throw new Error(`has no spawn that team "${homeless.name}" may use.`)
  return {
    name,
    title: mode.title ?? name,
    goal: mode.goal ?? '',
    teams,
    counts,
    distributor: { name: distributor, distribute },
    rounds: mode.rounds ?? 1,
    tieBreakers: mode.tieBreakers ?? 3,
    bots: mode.bots ?? 0,
    seconds: { ...SECONDS, ...mode.seconds },
    topSpeed: mode.topSpeed ?? (name === LOBBY ? Infinity : 12),
    world: mode.world ?? null,
    hasModeScene: scene !== undefined,
    spawns,
    volumes: scene?.volumes ?? [],
    round: mode.round,
  }
}

/** Joins modes to their scenes and distributors. It throws on one that cannot be played, and names it. */
export function readRulebook({ modes, distributors }: RulesModule, scenes: readonly ModeScene[]): Rulebook {
  const all = new Map([...Object.entries(DISTRIBUTORS), ...distributors])
  const named = new Map([[LOBBY, lobby], ...modes])
  return new Map(
    [...named].map(([name, mode]) => {
      try {
        const scene = scenes.find((each) => each.name === name)
        return [name, rulesOf(name, mode, scene, all)]
      } catch (cause) {
        throw new Error(`Mode "${name}" ${(cause as Error).message}`, { cause })
      }
    }),
  )
}
