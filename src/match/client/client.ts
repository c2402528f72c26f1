import { createStore, type StoreApi } from 'zustand/vanilla'
import { buildOf } from '../../format/manifest-file.ts'
import type { World } from '../../three/create-world.ts'
import type { Game } from '../../three/match-handle.ts'
import { type StateDelta, UPDATE_RATE } from '../rules/protocol.ts'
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

/** A page's part in a game: it does as the view says, and tells where its player is. */
export interface GameClient extends Pick<Game, 'start'> {
  readonly store: StoreApi<ClientState>
  /** By player id. */
  readonly poseBuffers: ReadonlyMap<string, PoseBuffer>
  dispose(): void
}

export const selfIn = ({ players, you }: Pick<FullView, 'players' | 'you'>): PlayerView | undefined =>
  players.find(({ id }) => id === you)

export function createGameClient(world: World, openTransport: OpenTransport): GameClient {
  const store = createStore<ClientState>(() => ({ view: null, connection: 'connecting', error: null }))
  const poseBuffers = new Map<string, PoseBuffer>()
  const aimCamera = createModeCamera()
  const lock = {}
  let line: { transport: Transport | null; spawner: Spawner; url: string; build: string } | null = null
  // So that a world which is ready has its lobby.
  let opening: (() => void) | null = world.hold()
  let keeping: (() => void) | null = null
  let manifestSeen: object | null = null
  let sinceMove = 0

  function onDelta({ view: changes, poses = [] }: StateDelta): void {
    const before = store.getState().view
    const view = changes ? ({ ...before, ...changes } as FullView) : before
    // The map around the lobby stays loaded for the way back.
    if (before?.phase === 'lobby' && view?.phase !== 'lobby') keeping ??= world.streamer?.retain() ?? null
    for (const pose of poses) {
      if (!poseBuffers.has(pose.id)) poseBuffers.set(pose.id, createPoseBuffer())
      poseBuffers.get(pose.id)?.add(pose)
    }
    for (const id of poseBuffers.keys())
      if (!view?.players.some((each) => each.id === id && each.inPlay)) poseBuffers.delete(id)
    if (changes) store.setState({ view })
  }

  function letGo(): void {
    keeping?.()
    keeping = null
  }

  function leave(): void {
    line?.transport?.close()
    line?.spawner.dispose()
    letGo()
    poseBuffers.clear()
    world.inputLocks.delete(lock)
  }

  /** Joins once the index has come. A page that plays alone begins again when the world has been baked again. */
  function keepLine(): void {
    const manifest = world.streamer?.graph.manifest
    if (!manifest || manifest === manifestSeen) return
    manifestSeen = manifest
    const { view } = store.getState()
    // The world of a mode is part of the same game, and a server's game outlives a new bake.
    if (
      line &&
      (world.url === line.url
        ? line.build === buildOf(manifest) || (line.transport && !line.transport.isLocal)
        : view?.world)
    )
      return
    leave()
    store.setState({ view: null, connection: 'connecting', error: null })
    function onConnectionState(now: ConnectionState, error: Error | null = null): void {
      if (now === 'closed') leave()
      store.setState({ connection: now, error, ...(now === 'closed' && { view: null }) })
    }
    const transport = openTransport({ manifest, url: world.url, onDelta, onConnectionState })
    if (!transport) store.setState({ connection: 'local' })
    line = {
      transport,
      spawner: createSpawner(world, world.url, (request) => transport?.send(request)),
      url: world.url,
      build: buildOf(manifest),
    }
  }

  function tellPosition(sequence: number, seconds: number): void {
    const position = world.lead.position()
    sinceMove += seconds
    if (!position || (!line?.transport?.isLocal && sinceMove < 1 / UPDATE_RATE)) return
    sinceMove %= 1 / UPDATE_RATE
    line?.transport?.send({ type: 'move', sequence, time: performance.now() / 1000, position })
  }

  function update(seconds: number): void {
    keepLine()
    line?.transport?.tick?.(seconds)
    const { view, connection } = store.getState()
    if (view) line?.spawner.update(view, seconds)
    if (line && (view || !line.transport || connection !== 'local')) {
      opening?.()
      opening = null
    }
    if (line?.transport && connection !== 'closed') world.host.invalidate()
    if (!line || !view) return
    const [self, { sequence }] = [selfIn(view), line.spawner]
    const isWaiting = ['loading', 'intro', 'countdown'].includes(view.phase) && self?.inPlay
    if (isWaiting || (view.phase !== 'lobby' && connection === 'reconnecting')) world.inputLocks.add(lock)
    else world.inputLocks.delete(lock)
    if (sequence !== null && view.phase === 'lobby') letGo()
    if (sequence !== null) tellPosition(sequence, seconds)
    aimCamera(world.host.camera(), view.camera, seconds, world.screenFade.state === 'closed')
  }

  /** Resolves with the first view that passes `test`. It rejects if the game ends first, or `test` throws. */
  const until = (test: (view: FullView) => boolean): Promise<FullView> =>
    new Promise((resolve, reject) => {
      function check({ view, connection, error }: ClientState): void {
        try {
          if (connection === 'closed') throw error
          if (connection === 'local' && line && !line.transport) throw new Error('This world has no modes.')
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

  async function start(mode: string): Promise<void> {
    const { spawnCommand, notice } = await until(() => true)
    line?.transport?.send({ type: 'start', mode })
    await until((view) => {
      if (view.notice && view.notice.serial !== notice?.serial) throw new Error(view.notice.text)
      if (view.spawnCommand.sequence === spawnCommand.sequence) return false
      if (view.mode !== mode && !view.spawnCommand.quiet)
        throw new Error(`"${view.mode}" was started instead of "${mode}".`)
      return view.mode === mode && selfIn(view)?.status === 'synced'
    })
  }

  const game: Game = {
    start,
    snapshot() {
      const { view } = store.getState()
      if (!view) return undefined
      const { mode, phase, round, players } = view
      return { mode, phase, round, players: players.map(({ id, team, status }) => ({ id, team, status })) }
    },
    spawns() {
      const { spawns = [], teams = [] } = store.getState().view ?? {}
      return spawns.map((spawn) => ({
        ...spawn,
        colour: teams.find(({ name }) => name === spawn.team)?.colour ?? '#ffffff',
      }))
    },
  }
  world.game = game
  world.cameraControllers.add(update)
  return {
    store,
    poseBuffers,
    start,
    dispose() {
      leave()
      opening?.()
      world.cameraControllers.delete(update)
      if (world.game === game) world.game = null
      store.setState({ view: null, connection: 'closed', error: new Error('The game was closed.') })
    },
  }
}
