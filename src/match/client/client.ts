import { createStore, type StoreApi } from 'zustand/vanilla'
import type { Manifest } from '../../format/manifest.ts'
import { buildOf } from '../../format/manifest-file.ts'
import { CAMERA_PRIORITY } from '../../world/api/camera.ts'
import type { MatchSnapshot, RunningGame } from '../../world/api/game.ts'
import type { Plugin } from '../../world/api/world-api.ts'
import type { AssembledWorld } from '../../world/create-world.ts'
import type { Phase } from '../rules/mode.ts'
import { type Pose, type StateDelta, UPDATE_RATE } from '../rules/protocol.ts'
import type { FullView, PlayerView } from '../rules/view.ts'
import { createModeCamera } from './mode-camera.ts'
import { createPoseBuffer, type PoseBuffer } from './pose-buffer.ts'
import { createSpawner, type Spawner } from './spawner.ts'
import type { ConnectionState, OpenTransport, Transport } from './transport.ts'

export interface ClientState {
  view: FullView | null
  connection: ConnectionState
  error: Error | null
}

/** A page's part in a game. It applies the view that it is sent to the world, and sends its player's position. */
export interface GameClient extends RunningGame {
  readonly store: StoreApi<ClientState>
  /** Of the other players, by id. */
  readonly poseBuffers: ReadonlyMap<string, PoseBuffer>
  /** Add it to the world to play. Removing it leaves the game for good. */
  readonly plugin: Plugin
  /** Names the player, in this game and in any that is joined later. */
  setName(name: string): void
}

type Parts = Pick<AssembledWorld, 'world' | 'host' | 'store' | 'travel' | 'observers' | 'match'>

interface JoinedGame {
  /** Null in a world that has no modes. */
  transport: Transport | null
  spawner: Spawner
  /** The manifest's URL, and the build, of the world in which the game was joined. */
  lobbyUrl: string
  build: string
}

/** In these phases, a player who is in play stands at their spawn. */
const WAITING_PHASES: readonly Phase[] = ['loading', 'intro', 'countdown']

const NO_TRIGGERS: ReturnType<RunningGame['triggers']> = []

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

export function createGameClient(parts: Parts, openTransport: OpenTransport): GameClient {
  const { world, host, travel, observers, match } = parts
  const store = createStore<ClientState>(() => ({ view: null, connection: 'connecting', error: null }))
  const poseBuffers = new Map<string, PoseBuffer>()
  const modeCamera = createModeCamera()
  let unlockInput: (() => void) | null = null
  let joined: JoinedGame | null = null
  // Delays the world's `ready` until the first game state has arrived.
  let allowFirstArrival: (() => void) | null = travel.delayArrival()
  let releaseLobbyZones: (() => void) | null = null
  let lastManifest: Manifest | null = null
  let secondsSinceMove = 0
  let playerName = ''

  /** The zones around the lobby stay loaded during a match, for the way back. */
  function retainLobbyZones(): void {
    releaseLobbyZones ??= travel.current.streamer?.retain() ?? null
  }

  function stopRetainingLobbyZones(): void {
    releaseLobbyZones?.()
    releaseLobbyZones = null
  }

  function setInputLocked(isLocked: boolean): void {
    if (isLocked) {
      unlockInput ??= world.lockInput()
    } else {
      unlockInput?.()
      unlockInput = null
    }
  }

  function bufferPoses(poses: readonly Pose[], players: readonly PlayerView[]): void {
    for (const pose of poses) {
      const buffer = poseBuffers.get(pose.id) ?? createPoseBuffer()
      poseBuffers.set(pose.id, buffer)
      buffer.add(pose)
    }
    for (const id of poseBuffers.keys()) {
      const isInPlay = players.some((player) => player.id === id && player.inPlay)
      if (!isInPlay) poseBuffers.delete(id)
    }
  }

  function onDelta({ view: changes, poses = [] }: StateDelta): void {
    const before = store.getState().view
    const view = changes ? ({ ...before, ...changes } as FullView) : before
    if (before?.phase === 'lobby' && view?.phase !== 'lobby') retainLobbyZones()
    bufferPoses(poses, view?.players ?? [])
    if (changes) store.setState({ view })
  }

  function leave(): void {
    joined?.transport?.close()
    joined?.spawner.dispose()
    stopRetainingLobbyZones()
    poseBuffers.clear()
    setInputLocked(false)
  }

  function onConnectionState(connection: ConnectionState, error: Error | null = null): void {
    if (connection === 'closed') {
      leave()
      store.setState({ connection, error, view: null })
    } else {
      store.setState({ connection, error })
    }
  }

  function join(manifest: Manifest): void {
    leave()
    store.setState({ view: null, connection: 'connecting', error: null })
    const manifestUrl = travel.current.url
    const transport = openTransport({ manifest, manifestUrl, playerName, onDelta, onConnectionState })
    if (!transport) store.setState({ connection: 'local' })
    const spawner = createSpawner(parts, manifestUrl, (request) => transport?.send(request))
    joined = { transport, spawner, lobbyUrl: manifestUrl, build: buildOf(manifest) }
  }

  /** Whether the joined game goes on, now that the world has another manifest. */
  function continuesWith(manifest: Manifest, { transport, lobbyUrl, build }: JoinedGame): boolean {
    // Another world is part of the same game if the mode plays in one.
    if (travel.current.url !== lobbyUrl) return Boolean(store.getState().view?.world)
    // A server's game outlives a new bake. A local game begins again.
    const isOnServer = transport !== null && !transport.isLocal
    return isOnServer || build === buildOf(manifest)
  }

  function joinIfManifestChanged(): void {
    const manifest = travel.current.streamer?.graph.manifest
    if (!manifest || manifest === lastManifest) return
    lastManifest = manifest
    if (!joined || !continuesWith(manifest, joined)) join(manifest)
  }

  /** Sends every frame to a local game, and `UPDATE_RATE` times a second to a server. */
  function sendPosition(transport: Transport, sequence: number, seconds: number): void {
    const position = observers.primaryBody.position()
    secondsSinceMove += seconds
    const isDue = transport.isLocal || secondsSinceMove >= 1 / UPDATE_RATE
    if (!position || !isDue) return
    secondsSinceMove %= 1 / UPDATE_RATE
    transport.send({ type: 'move', sequence, time: performance.now() / 1000, position })
  }

  function update(seconds: number): void {
    joinIfManifestChanged()
    if (!joined) return
    const { transport, spawner } = joined
    transport?.tick?.(seconds)
    const { view, connection } = store.getState()
    if (view) spawner.update(view, seconds)

    // Only a local game's first state is waited for. A slow server, or a failed load of the modes, delays nothing.
    const awaitsFirstState = transport !== null && view === null && connection === 'local'
    if (!awaitsFirstState) {
      allowFirstArrival?.()
      allowFirstArrival = null
    }
    if (transport && connection !== 'closed') host.invalidate()
    if (!transport || !view) return

    setInputLocked(shouldLockInput(view, connection))
    const sequence = spawner.syncedSequence
    if (sequence !== null) {
      if (view.phase === 'lobby') stopRetainingLobbyZones()
      sendPosition(transport, sequence, seconds)
    }
  }

  /** Resolves with the first view that passes `test`. It rejects if the game ends first, or `test` throws. */
  function waitForView(test: (view: FullView) => boolean): Promise<FullView> {
    return new Promise((resolve, reject) => {
      function check({ view, connection, error }: ClientState): void {
        try {
          if (connection === 'closed') throw error
          if (connection === 'local' && joined?.transport === null) throw new Error('This world has no modes.')
          if (!view || !test(view)) return
          resolve(view)
        } catch (cause) {
          reject(cause)
        }
        unsubscribe()
      }
      const unsubscribe = store.subscribe(check)
      check(store.getState())
    })
  }

  async function start(mode: string): Promise<void> {
    const before = await waitForView(() => true)
    if (store.getState().connection === 'reconnecting') throw new Error('The server does not answer just now.')
    joined?.transport?.send({ type: 'start', mode })
    await waitForView((view) => hasStarted(mode, before, view))
  }

  function setName(name: string): void {
    playerName = name
    joined?.transport?.rename(name)
  }

  const removeCameraController = world.takeCamera((camera, seconds) => {
    const { view, connection } = store.getState()
    if (!view) return
    const shot = connection === 'reconnecting' ? null : view.camera
    modeCamera.update(camera, shot, seconds, travel.screenFade.state === 'covered')
  }, CAMERA_PRIORITY.mode)

  function dispose(): void {
    leave()
    allowFirstArrival?.()
    removeCameraController()
    if (match.getState().handle === client) match.setState({ handle: null })
    store.setState({ view: null, connection: 'closed', error: new Error('The game was closed.') })
  }

  const client: GameClient = {
    store,
    poseBuffers,
    plugin: { update, dispose },
    start,
    setName,
    snapshot: () => snapshotOf(store.getState().view),
    triggers: () =>
      world.info()?.modes?.scenes.find(({ name }) => name === store.getState().view?.mode)?.triggers ?? NO_TRIGGERS,
    spawns: () => colouredSpawnsOf(store.getState().view),
  }
  match.setState({ handle: client })
  return client
}
