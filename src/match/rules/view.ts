import type { SpawnPoint } from '../../format/manifest.ts'
import type { Vec3 } from '../../format/space.ts'
import type { Manager } from './manager.ts'
import type { Phase, Player } from './mode.ts'
import type { PlayerSlot, SpawnCommand } from './player-slot.ts'
import { winsOf } from './standings.ts'

export interface PlayerView {
  id: string
  name: string
  isBot: boolean
  /** Null in the lobby, and for one who must watch because the teams are full. */
  team: string | null
  colour: string
  status: 'loading' | 'synced'
  /** False while their slot is kept for them. */
  connected: boolean
  /** They have been announced as ready and spawned, and take part in this round. */
  inPlay: boolean
}

export interface TeamView {
  name: string
  goal: string
  colour: string
  /** In this round, rounded down. */
  score: number
  /** Rounds won. */
  wins: number
}

/** A game as one player sees it. A page needs nothing else, so it needs no mode's code when a server runs them. */
export interface MatchView {
  mode: string
  title: string
  /** The goal of this player's team. */
  goal: string
  phase: Phase
  /** From 1; in the lobby, 0. */
  round: number
  rounds: number
  isTieBreaker: boolean
  /** Whole seconds left of this phase, if it has a limit. */
  secondsLeft: number | null
  teams: TeamView[]
  players: PlayerView[]
  /** In `finished`: who has won the round or, if it `isFinal`, the match. None or several mean a draw. */
  result: { winners: string[]; isFinal: boolean } | null
  /** The modes that can be started. */
  modes: readonly { name: string; title: string }[]
  /** This player's id. */
  you: string
  /** The mode's line for this player. */
  hint: string | null
  /** The latest refusal or fault. Each has a higher `serial`. */
  notice: { serial: number; text: string } | null
}

/** With what only Seamwalk itself acts on. */
export interface FullView extends MatchView {
  spawnCommand: SpawnCommand
  world: string | null
  hasModeScene: boolean
  spawns: SpawnPoint[]
  camera: { position: Vec3; target: Vec3 } | null
  marker: Vec3 | null
}

const COLOURS = ['#e8603c', '#3c8ce8', '#f0c04f', '#56b356', '#b06ce0', '#3cc8c0', '#f08cb4', '#8a6a4a']
const colourAt = (index: number): string => COLOURS[index % COLOURS.length]

function secondsLeftOf({ match: { phase, waited, rules }, deadline }: Manager): number | null {
  const limit = phase === 'lobby' ? Infinity : phase === 'loading' ? deadline : rules.seconds[phase]
  return limit < Infinity ? Math.max(0, Math.ceil(limit - waited)) : null
}

function resultOf({ phase, next, outcomes }: Manager['match']): MatchView['result'] {
  if (phase !== 'finished') return null
  if (next.is === 'over') return { winners: next.winners, isFinal: true }
  return { winners: outcomes.slice(-1).filter((winner) => winner !== null), isFinal: false }
}

export function viewOf(manager: Manager, slot: PlayerSlot): FullView {
  // First, since a mode that throws here is replaced by the lobby.
  const own = manager.guard(() => {
    const [{ hooks }, player] = [manager.match.play, slot as Player]
    if (!manager.isInPlay(slot) || !slot.position) return undefined
    return { camera: hooks.camera?.(player), hint: hooks.hint?.(player), marker: hooks.marker?.(player) }
  })
  const { rules, phase, play, outcomes } = manager.match
  const teams = manager.teams().map((name): TeamView => {
    const declared = rules.teams?.find((team) => team.name === name)
    const index = declared ? rules.teams?.indexOf(declared) : manager.slots.findIndex(({ team }) => team === name)
    const [goal, colour] = [declared?.goal ?? rules.goal, declared?.colour ?? colourAt(index ?? 0)]
    return { name, goal, colour, score: Math.floor(play.round.scoreOf(name)), wins: winsOf(name, outcomes) }
  })
  const teamOf = ({ team }: PlayerSlot): TeamView | undefined => teams.find(({ name }) => name === team)
  return {
    mode: rules.name,
    title: rules.title,
    goal: teamOf(slot)?.goal ?? rules.goal,
    phase,
    round: phase === 'lobby' ? 0 : play.round.number,
    rounds: rules.rounds,
    isTieBreaker: play.round.isTieBreaker,
    secondsLeft: secondsLeftOf(manager),
    teams,
    players: manager.slots.map((each, i) => {
      const { id, name, isBot, team, status, connected } = each
      const colour = teamOf(each)?.colour ?? colourAt(i)
      return { id, name, isBot, team, colour, status, connected, inPlay: manager.isInPlay(each) }
    }),
    result: resultOf(manager.match),
    modes: play.round.modes,
    you: slot.id,
    hint: own?.hint ?? null,
    notice: slot.notice,
    spawnCommand: slot.spawnCommand,
    world: rules.world,
    hasModeScene: rules.hasModeScene,
    spawns: rules.spawns,
    camera: own?.camera ?? null,
    marker: own?.marker ?? null,
  }
}
