import { createStore, type StoreApi } from 'zustand/vanilla'
import { buildOf } from '../../format/manifest-file.ts'
import type { World } from '../../three/create-world.ts'
import type { Game } from '../../three/match-handle.ts'
import { type News, UPDATE_RATE } from '../rules/protocol.ts'
import type { FullView, PlayerView } from '../rules/view.ts'
import { type Arrival, createArrival } from './arrival.ts'
import { createModeCamera } from './mode-camera.ts'
import { createTrack, type Track } from './track.ts'
import type { Connection, Link, OpenLink } from './transport.ts'

export interface ClientState {
  view: FullView | null
  connection: Connection
  error: Error | null
}

/** A page's part in a game: it does as the view says, and tells where its player is. */
export interface GameClient extends Pick<Game, 'start'> {
  readonly store: StoreApi<ClientState>
  /** By player id. */
  readonly tracks: ReadonlyMap<string, Track>
  dispose(): void
}

export const selfIn = ({ players, you }: Pick<FullView, 'players' | 'you'>): PlayerView | undefined =>
  players.find(({ id }) => id === you)

export function createGameClient(world: World, openLink: OpenLink): GameClient {
  const store = createStore<ClientState>(() => ({ view: null, connection: 'connecting', error: null }))
  const tracks = new Map<string, Track>()
  const aimCamera = createModeCamera()
  const lock = {}
  let line: { link: Link | null; arrival: Arrival; url: string; build: string } | null = null
  // So that a world which is ready has its lobby.
  let opening: (() => void) | null = world.hold()
  let keeping: (() => void) | null = null
  let manifestSeen: object | null = null
  let sinceMove = 0

  function onNews({ view: changes, poses = [] }: News): void {
    const before = store.getState().view
    const view = changes ? ({ ...before, ...changes } as FullView) : before
    // The map around the lobby stays loaded for the way back.
    if (before?.phase === 'lobby' && view?.phase !== 'lobby') keeping ??= world.streamer?.retain() ?? null
    for (const pose of poses) {
      if (!tracks.has(pose.id)) tracks.set(pose.id, createTrack())
      tracks.get(pose.id)?.add(pose)
    }
    for (const id of tracks.keys()) if (!view?.players.some((each) => each.id === id && each.inPlay)) tracks.delete(id)
    if (changes) store.setState({ view })
  }

  function letGo(): void {
    keeping?.()
    keeping = null
  }

  function leave(): void {
    line?.link?.close()
    line?.arrival.dispose()
    letGo()
    tracks.clear()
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
      (world.url === line.url ? line.build === buildOf(manifest) || (line.link && !line.link.isLocal) : view?.world)
    )
      return
    leave()
    store.setState({ view: null, connection: 'connecting', error: null })
    function onConnection(now: Connection, error: Error | null = null): void {
      if (now === 'closed') leave()
      store.setState({ connection: now, error, ...(now === 'closed' && { view: null }) })
    }
    const link = openLink({ manifest, url: world.url, onNews, onConnection })
    if (!link) store.setState({ connection: 'local' })
    line = {
      link,
      arrival: createArrival(world, world.url, (request) => link?.send(request)),
      url: world.url,
      build: buildOf(manifest),
    }
  }

  function tellPosition(ticket: number, seconds: number): void {
    const position = world.lead.position()
    sinceMove += seconds
    if (!position || (!line?.link?.isLocal && sinceMove < 1 / UPDATE_RATE)) return
    sinceMove %= 1 / UPDATE_RATE
    line?.link?.send({ type: 'move', ticket, time: performance.now() / 1000, position })
  }

  function update(seconds: number): void {
    keepLine()
    line?.link?.tick?.(seconds)
    const { view, connection } = store.getState()
    if (view) line?.arrival.update(view, seconds)
    if (line && (view || !line.link || connection !== 'local')) {
      opening?.()
      opening = null
    }
    if (line?.link && connection !== 'closed') world.host.invalidate()
    if (!line || !view) return
    const [self, { ticket }] = [selfIn(view), line.arrival]
    const isWaiting = ['loading', 'intro', 'countdown'].includes(view.phase) && self?.inPlay
    if (isWaiting || (view.phase !== 'lobby' && connection === 'reconnecting')) world.inputLocks.add(lock)
    else world.inputLocks.delete(lock)
    if (ticket !== null && view.phase === 'lobby') letGo()
    if (ticket !== null) tellPosition(ticket, seconds)
    aimCamera(world.host.camera(), view.camera, seconds, world.screenFade.state === 'closed')
  }

  /** Resolves with the first view that passes `test`. It rejects if the game ends first, or `test` throws. */
  const until = (test: (view: FullView) => boolean): Promise<FullView> =>
    new Promise((resolve, reject) => {
      function check({ view, connection, error }: ClientState): void {
        try {
          if (connection === 'closed') throw error
          if (connection === 'local' && line && !line.link) throw new Error('This world has no modes.')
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
    const { order, notice } = await until(() => true)
    line?.link?.send({ type: 'start', mode })
    await until((view) => {
      if (view.notice && view.notice.serial !== notice?.serial) throw new Error(view.notice.text)
      if (view.order.ticket === order.ticket) return false
      if (view.mode !== mode && !view.order.quiet) throw new Error(`"${view.mode}" was started instead of "${mode}".`)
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
    tracks,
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
