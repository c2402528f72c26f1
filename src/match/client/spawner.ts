import { modeSceneId } from '../../format/manifest.ts'
import { keyOf } from '../../streaming/zones/plan.ts'
import { hasLasted } from '../../tasks/retry.ts'
import type { AssembledWorld } from '../../world/create-world.ts'
import { manifestUrlOf } from '../../world/load/manifest-url.ts'
import type { SpawnCommand } from '../rules/player-slot.ts'
import type { PlayerRequest } from '../rules/protocol.ts'
import type { FullView } from '../rules/view.ts'

/**
 * A page's side of the ready barrier. For each spawn command it loads the mode scene, moves the player, and tells the
 * manager that it is ready.
 */
export interface Spawner {
  /** The sequence of the latest spawn command, once it has been carried out. Null while it is under way. */
  readonly syncedSequence: number | null
  update(view: FullView, seconds: number): void
  dispose(): void
}

/** `pending → travelling → arrived → synced`. A failure goes back to `pending` after a wait. */
type SpawnState = { kind: 'pending' | 'travelling' | 'arrived' | 'synced' } | { kind: 'failed'; secondsWaited: number }

/** The progress of one spawn command. */
interface SpawnTask {
  readonly sequence: number
  state: SpawnState
}

type ModeSceneStatus = 'ready' | 'loading' | 'failed'

const RETRY_SECONDS = 4

/** The manifest of the world that a mode plays in. A bare name is a folder beside that of the lobby's world. */
function worldUrlOf({ world }: FullView, lobbyUrl: string): string {
  if (world === null) return lobbyUrl
  const parentFolder = new URL('..', lobbyUrl)
  const url = new URL(world, parentFolder)
  // The lobby's query may be a signature, which no other host is to see.
  if (url.origin === parentFolder.origin) url.search ||= new URL(lobbyUrl).search
  return manifestUrlOf(url.href)
}

export function createSpawner(
  { store, travel, observers }: Pick<AssembledWorld, 'store' | 'travel' | 'observers'>,
  lobbyUrl: string,
  send: (request: PlayerRequest) => void,
): Spawner {
  let current: SpawnTask | null = null
  let allowArrival: (() => void) | null = null

  /** The mode scene may be the ground that the player spawns on, so their arrival waits until it is solid. */
  function setArrivalDelayed(isDelayed: boolean): void {
    if (isDelayed) {
      allowArrival ??= travel.delayArrival()
    } else {
      allowArrival?.()
      allowArrival = null
    }
  }

  function loadModeScene({ mode, hasModeScene }: FullView): ModeSceneStatus {
    const { streamer, isSolid } = travel.current
    const id = modeSceneId(mode)
    const modeScene = streamer?.graph.manifest.game?.scenes.find(({ name }) => name === mode)
    streamer?.setModeScene(hasModeScene && modeScene ? { id, asset: modeScene.asset } : null)
    if (!hasModeScene || isSolid(id)) return 'ready'
    return !modeScene || hasLasted(streamer?.assets.get(keyOf('modeScene', id))) ? 'failed' : 'loading'
  }

  function fail(task: SpawnTask): void {
    task.state = { kind: 'failed', secondsWaited: 0 }
    // A travel can reject after a later command has replaced its task.
    if (task === current) send({ type: 'failed', sequence: task.sequence })
  }

  function startTravel(task: SpawnTask, { position, yaw, quiet }: SpawnCommand, source: string): void {
    if (!position && source === travel.current.url) {
      task.state = { kind: 'arrived' }
      return
    }
    task.state = { kind: 'travelling' }
    const destination = position ? { position, yaw: yaw ?? undefined, isExact: yaw === null } : null
    travel.travel(destination, { url: source, quiet }).then(
      (result) => {
        if (task.state.kind !== 'travelling') return
        // If a travel of the app's own has replaced this one, the command still stands and is tried again.
        task.state = { kind: result === 'arrived' ? 'arrived' : 'pending' }
      },
      () => fail(task),
    )
  }

  /** Ends a travel that is no longer wanted, by replacing it with one to where the player is. */
  function cancelTravel(): void {
    const here = observers.primaryBody.position()
    if (current?.state.kind === 'travelling' && travel.isTravelling)
      travel.travel(here, { quiet: true }).catch(() => {})
  }

  function failOrRetry(task: SpawnTask, modeScene: ModeSceneStatus, seconds: number): void {
    const { state } = task
    if (state.kind === 'failed') {
      state.secondsWaited += seconds
      if (state.secondsWaited > RETRY_SECONDS && modeScene !== 'failed') task.state = { kind: 'pending' }
    } else if (modeScene === 'failed' && state.kind !== 'synced') {
      cancelTravel()
      fail(task)
    }
  }

  /** The screen fade starts to reveal only after frames have been drawn from the new place. */
  function isDestinationDrawn(): boolean {
    const { ready, transition } = store.getState()
    return ready && !travel.isTravelling && (transition === null || transition === 'revealing')
  }

  function update(view: FullView, seconds: number): void {
    const command = view.spawnCommand
    const source = worldUrlOf(view, lobbyUrl)
    const modeScene = source === travel.current.url ? loadModeScene(view) : 'loading'
    if (current?.sequence !== command.sequence) {
      // A command with a position starts its own travel, which replaces the last.
      if (!command.position) cancelTravel()
      current = { sequence: command.sequence, state: { kind: 'pending' } }
    }
    const task = current
    failOrRetry(task, modeScene, seconds)
    if (task.state.kind === 'pending') startTravel(task, command, source)

    const { kind } = task.state
    setArrivalDelayed(modeScene === 'loading' && (kind === 'travelling' || kind === 'arrived'))
    if (kind === 'arrived' && modeScene === 'ready' && isDestinationDrawn()) {
      task.state = { kind: 'synced' }
      send({ type: 'synced', sequence: task.sequence })
    }
  }

  return {
    get syncedSequence() {
      return current?.state.kind === 'synced' ? current.sequence : null
    },
    update,
    dispose() {
      cancelTravel()
      current = null
      setArrivalDelayed(false)
      travel.current.streamer?.setModeScene(null)
    },
  }
}
