import type { ModeScene, SpawnPoint, Volume } from '../../format/manifest.ts'
import type { Box } from '../../format/space.ts'
import { DISTRIBUTORS } from './distributors.ts'
import { LOBBY, lobby } from './lobby.ts'
import type { Distributor, Mode, Team } from './mode.ts'

/** A mode with its defaults, its distributor and its mode scene filled in. */
export interface Rules extends Pick<Mode, 'round'> {
  name: string
  title: string
  goal: string
  /** Null if each player is a team of their own. */
  teams: Team[] | null
  /** The numbers of players that it can be played with, ascending. */
  playerCounts: number[]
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
  solids: Box[]
}

/** The rules of each mode, by its name. It always has a lobby. */
export type Rulebook = ReadonlyMap<string, Rules>

/** What the bundle of `modes/` exports: pairs of a file's name and its default export. */
export interface RulesModule {
  modes: [string, Mode][]
  distributors: [string, Distributor][]
}

/** The name under which the bake imports `RulesModule`. */
export type Written = RulesModule

type DistributorsByName = ReadonlyMap<string, Distributor>

export const MOST_PLAYERS = 16
const DEFAULT_MAX_PLAYERS = 8
const DEFAULT_SECONDS = { intro: 4, countdown: 3, playing: Infinity, finished: 5 }

/** The form in which names are compared, so that letter case does not matter. */
export const fold = (name: string): string => name.normalize().toLowerCase()

/** The numbers of players that a table of teams covers. It throws if it does not add up. */
function countsCoveredBy(teams: readonly Team[]): number[] {
  const counts = [...new Set(teams.flatMap(({ sizes }) => Object.keys(sizes).map(Number)))].sort((a, b) => a - b)
  for (const count of counts) {
    const players = `${count} player${count === 1 ? '' : 's'}`
    if (!Number.isInteger(count) || count < 1 || count > MOST_PLAYERS)
      throw new Error(`has sizes for ${players}. A game has 1 to ${MOST_PLAYERS}.`)
    const unsized = teams.find(({ sizes }) => !Number.isInteger(sizes[count]) || sizes[count] < 0)
    if (unsized) throw new Error(`gives team "${unsized.name}" no size for ${players}. Give it a whole number, or 0.`)
    const sum = teams.reduce((total, { sizes }) => total + sizes[count], 0)
    const listed = teams.map(({ name, sizes }) => `${name} ${sizes[count]}`).join(', ')
    if (sum !== count) throw new Error(`has teams that add up to ${sum} for ${players} (${listed}).`)
  }
  return counts
}

function teamsOf(mode: Mode): Team[] | null {
  if (!Array.isArray(mode.teams)) return null
  const names = new Set(mode.teams.map(({ name }) => fold(name)))
  if (names.size < mode.teams.length) throw new Error('has two teams with one name.')
  return mode.teams
}

function playerCountsOf(mode: Mode, teams: Team[] | null): number[] {
  const { min = 1, max = Math.max(min, DEFAULT_MAX_PLAYERS) } = mode.players ?? {}
  const counts = teams ? countsCoveredBy(teams) : Array.from({ length: max - min + 1 }, (_, i) => min + i)
  if (counts.length === 0) throw new Error('allows no number of players.')
  return counts
}

function distributorOf({ distributor: name = 'balanced' }: Mode, known: DistributorsByName): Rules['distributor'] {
  const distribute = known.get(name)
  if (!distribute) throw new Error(`names the distributor "${name}". There are: ${[...known.keys()].join(', ')}.`)
  return { name, distribute }
}

/** A spawn's team is its `team` property, or else its name if a team is called that. */
/** All of a mode's scene but its model. */
type SceneLayout = Omit<ModeScene, 'asset'>

function spawnsOf({ spawns = [] }: Mode, modeScene: SceneLayout | undefined, teams: Team[] | null): SpawnPoint[] {
  const teamNamed = (word: string): string | undefined => teams?.find(({ name }) => fold(name) === fold(word))?.name
  const declared = spawns.map((each, i) => ({ name: `spawns[${i}]`, yaw: 0, priority: 0, enemyRadius: 0, ...each }))
  return [...declared, ...(modeScene?.spawns ?? [])].map((spawn) => {
    const team = teamNamed(spawn.team ?? spawn.name) ?? null
    if (spawn.team && !team) throw new Error(`has no team "${spawn.team}", which its spawn "${spawn.name}" is for.`)
    return { ...spawn, team }
  })
}

/** A mode may have no spawn points at all. If it has any, every team needs one. */
function checkEveryTeamCanSpawn(teams: readonly Team[], spawns: readonly SpawnPoint[]): void {
  if (spawns.length === 0) return
  for (const { name } of teams) {
    const canSpawn = spawns.some(({ team }) => !team || team === name)
    if (!canSpawn) throw new Error(`has no spawn that team "${name}" may use.`)
  }
}

/** The HUD draws these as they are, and an object among them would stop the page from rendering. */
function checkTexts({ title, goal }: Mode, teams: readonly Team[]): void {
  const isObject = (value: unknown): boolean => typeof value === 'object' && value !== null
  if (isObject(title)) throw new Error('has a `title` that is not text.')
  if (isObject(goal) || teams.some((team) => isObject(team.goal))) throw new Error('has a `goal` that is not text.')
}

function rulesOf(
  name: string,
  mode: Mode,
  modeScene: SceneLayout | undefined,
  distributors: DistributorsByName,
): Rules {
  const teams = teamsOf(mode)
  checkTexts(mode, teams ?? [])
  const playerCounts = playerCountsOf(mode, teams)
  const distributor = distributorOf(mode, distributors)
  const spawns = spawnsOf(mode, modeScene, teams)
  if (teams) checkEveryTeamCanSpawn(teams, spawns)
  return {
    name,
    title: mode.title ?? name,
    goal: mode.goal ?? '',
    teams,
    playerCounts,
    distributor,
    rounds: mode.rounds ?? 1,
    tieBreakers: mode.tieBreakers ?? 3,
    bots: mode.bots ?? 0,
    seconds: { ...DEFAULT_SECONDS, ...mode.seconds },
    topSpeed: mode.topSpeed ?? (name === LOBBY ? Infinity : 12),
    world: mode.world ?? null,
    hasModeScene: modeScene !== undefined,
    spawns,
    volumes: modeScene?.volumes ?? [],
    solids: modeScene?.solids ?? [],
    round: mode.round,
  }
}

/** Joins modes to their mode scenes and distributors. It throws on a mode that cannot be played, and names it. */
export function readRulebook(rulesModule: RulesModule, modeScenes: readonly SceneLayout[]): Rulebook {
  const distributors = new Map([...Object.entries(DISTRIBUTORS), ...rulesModule.distributors])
  const modes = new Map([[LOBBY, lobby], ...rulesModule.modes])
  const rulebook = new Map<string, Rules>()
  for (const [name, mode] of modes) {
    const modeScene = modeScenes.find((each) => each.name === name)
    try {
      rulebook.set(name, rulesOf(name, mode, modeScene, distributors))
    } catch (cause) {
      throw new Error(`Mode "${name}" ${(cause as Error).message}`, { cause })
    }
  }
  return rulebook
}
