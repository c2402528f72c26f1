import { createStore } from 'zustand/vanilla'
import type { MatchSnapshot, PluginContext, RunningGame, TriggerVolume, WorldInfo } from '../../world/api/index.ts'
import type { Phase } from '../rules/mode.ts'
import { type StateDelta, type TimedPosition, UPDATE_RATE } from '../rules/protocol.ts'
import type { FullView, PlayerView } from '../rules/view.ts'
import { ModeCamera } from './mode-camera.ts'
import { createPoseBuffer, type PoseBuffer } from './pose-buffer.ts'
import { Spawner } from './spawner.ts'
import type { ConnectionState, OpenTransport, Transport } from './transport.ts'

export interface ClientState {
  view: FullView | null
  connection: ConnectionState
  error: Error | null
}

interface JoinedGame {
  /** Null in a world that has no modes. */
  transport: Transport | null
  spawner: Spawner
  /** The world in which the game was joined. */
  lobby: WorldInfo
}

/** In these phases, a player who is in play stands at their spawn. */
const WAITING_PHASES: readonly Phase[] = ['loading', 'intro', 'countdown']

const NO_TRIGGERS: readonly TriggerVolume[] = []

export const selfIn = ({ players, you }: Pick<FullView, 'players' | 'you'>): PlayerView | undefined =>
  players.find(({ id }) => id === you)

function snapshotOf(view: FullView | null): MatchSnapshot | undefined {
  if (!view) return undefined
  const { mode, phase, round, players } = view
  return { mode, phase, round, players: players.map(({ id, team, status }) => ({ id, team, status })) }
}

function colouredSpawnsOf(view: FullView | null): ReturnType<RunningGame['spawns']> {
  if (!view) return []
  return view.spawns.map((spawn) => {
    const team = view.teams.find(({ name }) => name === spawn.team)
    return { ...spawn, colour: team?.colour ?? '#ffffff' }
  })
}

function shouldLockInput(view: FullView, connection: ConnectionState): boolean {
  // The view is stale, and the wait may be long. The server puts the player back when they have reconnected.
  if (connection === 'reconnecting') return false
  return WAITING_PHASES.includes(view.phase) && Boolean(selfIn(view)?.inPlay)
}

/** Whether `mode` has started, and this player has spawned in it, since `before`. It throws if the start has failed. */
function hasStarted(mode: string, before: FullView, view: FullView): boolean {
  if (view.notice && view.notice.serial !== before.notice?.serial) throw new Error(view.notice.text)
  if (view.spawnCommand.sequence === before.spawnCommand.sequence) return false
  if (view.mode === mode) return selfIn(view)?.status === 'synced'
  // A quiet command is a respawn or a refused move in the mode that is still running.
  if (view.spawnCommand.quiet) return false
  throw new Error(`"${view.mode}" was started instead of "${mode}".`)
}

/** A page's part in a game. It applies the view that it is sent to the world, and sends its player's position. */
export class GameClient implements RunningGame {
  readonly store = createStore<ClientState>(() => ({ view: null, connection: 'connecting', error: null }))
  /** Of the other players, by id. */
  readonly poseBuffers = new Map<string, PoseBuffer>()
  readonly #context: PluginContext
  readonly #openTransport: OpenTransport
  readonly #camera: ModeCamera
  #joined: JoinedGame | null = null
  #lastWorld: WorldInfo | null = null
  #playerName = ''
  #secondsSinceMove = 0
  #unlockInput: (() => void) | null = null
  /** Delays the world's `ready` until the first game state has arrived. */
  #allowFirstArrival: (() => void) | null
  /** The zones around the lobby stay loaded during a match, for the way back. */
  #releaseLobbyZones: (() => void) | null = null

  constructor(context: PluginContext, openTransport: OpenTransport) {
    this.#context = context
    this.#openTransport = openTransport
    this.#camera = new ModeCamera(context.world)
    this.#allowFirstArrival = context.world.delayArrival()
  }

  snapshot(): MatchSnapshot | undefined {
    return snapshotOf(this.store.getState().view)
  }

  spawns(): ReturnType<RunningGame['spawns']> {
    return colouredSpawnsOf(this.store.getState().view)
  }

  triggers(): readonly TriggerVolume[] {
    const mode = this.store.getState().view?.mode
    return this.#context.world.info()?.modes?.scenes.find(({ name }) => name === mode)?.triggers ?? NO_TRIGGERS
  }

  readonly start = async (mode: string): Promise<void> => {
    const before = await this.#waitForView(() => true)
    if (this.store.getState().connection === 'reconnecting') throw new Error('The server does not answer just now.')
    this.#joined?.transport?.send({ type: 'start', mode })
    await this.#waitForView((view) => hasStarted(mode, before, view))
  }

  /** Names the player, in this game and in any that is joined later. */
  setName(name: string): void {
    this.#playerName = name
    this.#joined?.transport?.rename(name)
  }

  update(seconds: number): void {
    this.#joinIfWorldChanged()
    if (!this.#joined) return
    const { transport, spawner } = this.#joined
    transport?.tick?.(seconds)
    const { view, connection } = this.store.getState()
    if (view) spawner.update(view, seconds)

    // Only a local game's first state is waited for. A slow server, or a failed load of the modes, delays nothing.
    const awaitsFirstState = transport !== null && view === null && connection === 'local'
    if (!awaitsFirstState) {
      this.#allowFirstArrival?.()
      this.#allowFirstArrival = null
    }
    if (transport && connection !== 'closed') this.#context.host.invalidate()
    if (!transport || !view) return

    this.#camera.setShot(connection === 'reconnecting' ? null : view.camera)
    this.#setInputLocked(shouldLockInput(view, connection))
    const sequence = spawner.syncedSequence
    if (sequence === null) return
    if (view.phase === 'lobby') this.#stopKeepingLobbyZones()
    this.#sendPosition(transport, sequence, seconds)
  }

  /** Leaves the game for good. */
  dispose(): void {
    this.#leave()
    this.#allowFirstArrival?.()
    this.store.setState({ view: null, connection: 'closed', error: new Error('The game was closed.') })
  }

  #stopKeepingLobbyZones(): void {
    this.#releaseLobbyZones?.()
    this.#releaseLobbyZones = null
  }

  #setInputLocked(isLocked: boolean): void {
    if (isLocked) {
      this.#unlockInput ??= this.#context.world.lockInput()
    } else {
      this.#unlockInput?.()
      this.#unlockInput = null
    }
  }

  #bufferPoses(poses: readonly TimedPosition[], players: readonly PlayerView[]): void {
    for (const pose of poses) {
      const buffer = this.poseBuffers.get(pose.id) ?? createPoseBuffer()
      this.poseBuffers.set(pose.id, buffer)
      buffer.add(pose)
    }
    for (const id of this.poseBuffers.keys()) {
      const isInPlay = players.some((player) => player.id === id && player.inPlay)
      if (!isInPlay) this.poseBuffers.delete(id)
    }
  }

  readonly #onDelta = ({ view: changes, poses = [] }: StateDelta): void => {
    const before = this.store.getState().view
    const view = changes ? ({ ...before, ...changes } as FullView) : before
    const leavesLobby = before?.phase === 'lobby' && view?.phase !== 'lobby'
    if (leavesLobby) this.#releaseLobbyZones ??= this.#context.world.keepLoaded()
    this.#bufferPoses(poses, view?.players ?? [])
    if (changes) this.store.setState({ view })
  }

  readonly #onConnectionState = (connection: ConnectionState, error: Error | null = null): void => {
    if (connection === 'closed') {
      this.#leave()
      this.store.setState({ connection, error, view: null })
    } else {
      this.store.setState({ connection, error })
    }
  }

  #leave(): void {
    this.#joined?.transport?.close()
    this.#joined?.spawner.dispose()
    this.#stopKeepingLobbyZones()
    this.poseBuffers.clear()
    this.#setInputLocked(false)
    this.#camera.release()
  }

  #join(world: WorldInfo): void {
    this.#leave()
    this.store.setState({ view: null, connection: 'connecting', error: null })
    const transport = this.#openTransport({
      world,
      openNavigation: () => this.#context.world.navigation(),
      playerName: this.#playerName,
      onDelta: this.#onDelta,
      onConnectionState: this.#onConnectionState,
    })
    const spawner = new Spawner(this.#context, world.url, (request) => transport?.send(request))
    this.#joined = { transport, spawner, lobby: world }
    if (!transport) this.store.setState({ connection: 'local' })
  }

  /** Whether the joined game goes on, now that another world or another bake has opened. */
  #continuesIn(world: WorldInfo, { transport, lobby }: JoinedGame): boolean {
    // Another world is part of the same game if the mode plays in one.
    if (world.url !== lobby.url) return Boolean(this.store.getState().view?.world)
    // A server's game outlives a new bake. A local game begins again.
    const isOnServer = transport !== null && !transport.isLocal
    return isOnServer || world.build === lobby.build
  }

  #joinIfWorldChanged(): void {
    const world = this.#context.world.info()
    if (!world || world === this.#lastWorld) return
    this.#lastWorld = world
    if (!this.#joined || !this.#continuesIn(world, this.#joined)) this.#join(world)
  }

  /** Sends every frame to a local game, and `UPDATE_RATE` times a second to a server. */
  #sendPosition(transport: Transport, sequence: number, seconds: number): void {
    const position = this.#context.world.position()
    this.#secondsSinceMove += seconds
    const isDue = transport.isLocal || this.#secondsSinceMove >= 1 / UPDATE_RATE
    if (!position || !isDue) return
    this.#secondsSinceMove %= 1 / UPDATE_RATE
    transport.send({ type: 'move', sequence, time: performance.now() / 1000, position })
  }

  /** Resolves with the first view that passes `test`. It rejects if the game ends first, or `test` throws. */
  #waitForView(test: (view: FullView) => boolean): Promise<FullView> {
    return new Promise((resolve, reject) => {
      const check = ({ view, connection, error }: ClientState): void => {
        try {
          if (connection === 'closed') throw error
          if (connection === 'local' && this.#joined?.transport === null) throw new Error('This world has no modes.')
          if (!view || !test(view)) return
          resolve(view)
        } catch (cause) {
          reject(cause)
        }
        unsubscribe()
      }
      const unsubscribe = this.store.subscribe(check)
      check(this.store.getState())
    })
  }
}
