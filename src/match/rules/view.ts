import type { SpawnPoint } from '../../format/manifest.ts'
import type { Vec3 } from '../../format/space.ts'
import { readCamera, readHint, readMarker } from './hook-results.ts'
import type { Manager } from './manager.ts'
import type { Phase, Player } from './mode.ts'
import type { PlayerSlot, SpawnCommand } from './player-slot.ts'
import { winsOf } from './standings.ts'

export interface PlayerView {
  id: string
  name: string
  isBot: boolean
  /** Null in the lobby, and for a player who must watch because the teams are full. */
  team: string | null
  colour: string
  status: 'loading' | 'synced'
  /** False while they are disconnected and their slot is kept for them. */
  connected: boolean
  /** They have loaded and spawned, and take part in this round. */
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

/** A game as one player sees it. A page needs nothing else, so it runs no mode's code when it plays on a server. */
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
  /** In `finished`: the winners of the round, or of the match if `isFinal`. None or several mean a draw. */
  result: { winners: string[]; isFinal: boolean } | null
  /** The modes that can be started. */
  modes: readonly { name: string; title: string }[]
  /** This player's id. */
  you: string
  /** The mode's line of text for this player's HUD. */
  hint: string | null
  /** The latest refusal or error. Each new one has a higher `serial`. */
  notice: { serial: number; text: string } | null
}

/** The public view, plus the fields that only Seamwalk's own client reads. */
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

function phaseLimitOf({ match: { phase, rules }, deadline }: Manager): number {
  if (phase === 'lobby') return Infinity
  return phase === 'loading' ? deadline : rules.seconds[phase]
}

function secondsLeftOf(manager: Manager): number | null {
  const limit = phaseLimitOf(manager)
  return limit < Infinity ? Math.max(0, Math.ceil(limit - manager.match.secondsInPhase)) : null
}

/** With a team for each player, a team is shown under the name that its player has at present. */
function shownNameOf({ match, slots }: Manager, team: string): string {
  return match.rules.teams ? team : (slots.find((slot) => slot.team === team)?.name ?? team)
}

function resultOf(manager: Manager): MatchView['result'] {
  const { phase, next, outcomes } = manager.match
  if (phase !== 'finished') return null
  const winners = next.kind === 'over' ? next.winners : outcomes.slice(-1).filter((winner) => winner !== null)
  return { winners: winners.map((team) => shownNameOf(manager, team)), isFinal: next.kind === 'over' }
}

function teamViewOf(manager: Manager, name: string): TeamView {
  const { match, slots } = manager
  const { rules, activeRound, outcomes } = match
  const declared = rules.teams?.find((team) => team.name === name)
  // With a team for each player, a team has its player's colour.
  const player = slots.find(({ team }) => team === name)
  const index = rules.teams && declared ? rules.teams.indexOf(declared) : (player?.colourIndex ?? 0)
  return {
    name: shownNameOf(manager, name),
    goal: declared?.goal ?? rules.goal,
    colour: declared?.colour ?? colourAt(index),
    score: Math.floor(activeRound.round.scoreOf(name)),
    wins: winsOf(name, outcomes),
  }
}

function playerViewOf(manager: Manager, slot: PlayerSlot): PlayerView {
  const team = slot.team === null ? null : teamViewOf(manager, slot.team)
  return {
    id: slot.id,
    name: slot.name,
    isBot: slot.isBot,
    team: team?.name ?? null,
    colour: team?.colour ?? colourAt(slot.colourIndex),
    status: slot.status === 'synced' ? 'synced' : 'loading',
    connected: slot.connected,
    inPlay: manager.isInPlay(slot),
  }
}

/** What the mode's hooks show to one player. Undefined if the player is not in play, or if a hook throws. */
function runPlayerHooks(manager: Manager, slot: PlayerSlot): Pick<FullView, 'camera' | 'hint' | 'marker'> | undefined {
  if (!manager.isInPlay(slot) || !slot.position) return undefined
  const { hooks } = manager.match.activeRound
  const player = slot as Player
  return manager.runModeCode(() => ({
    camera: readCamera(hooks.camera?.(player)),
    hint: readHint(hooks.hint?.(player)),
    marker: readMarker(hooks.marker?.(player)),
  }))
}

export function viewOf(manager: Manager, slot: PlayerSlot): FullView {
  // The hooks run before the match is read, because a mode that throws in one is replaced by the lobby.
  const fromHooks = runPlayerHooks(manager, slot)
  const { rules, phase, activeRound } = manager.match
  const { round } = activeRound
  const teams = manager.teams().map((name) => teamViewOf(manager, name))
  return {
    mode: rules.name,
    title: rules.title,
    goal: rules.teams?.find(({ name }) => name === slot.team)?.goal ?? rules.goal,
    phase,
    round: phase === 'lobby' ? 0 : round.number,
    rounds: rules.rounds,
    isTieBreaker: round.isTieBreaker,
    secondsLeft: secondsLeftOf(manager),
    teams,
    players: manager.slots.map((each) => playerViewOf(manager, each)),
    result: resultOf(manager),
    modes: round.modes,
    you: slot.id,
    hint: fromHooks?.hint ?? null,
    notice: slot.notice,
    spawnCommand: slot.spawnCommand,
    world: rules.world,
    hasModeScene: rules.hasModeScene,
    spawns: rules.spawns,
    camera: fromHooks?.camera ?? null,
    marker: fromHooks?.marker ?? null,
  }
}
