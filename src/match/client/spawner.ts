import { type ModeSceneState, manifestUrlOf, type PluginContext } from '../../world/api/index.ts'
import type { SpawnCommand } from '../rules/player-slot.ts'
import type { PlayerRequest } from '../rules/protocol.ts'
import type { FullView } from '../rules/view.ts'

/** `pending → travelling → arrived → synced`. A failure goes back to `pending` after a wait. */
type SpawnState = { kind: 'pending' | 'travelling' | 'arrived' | 'synced' } | { kind: 'failed'; secondsWaited: number }

/** The progress of one spawn command. */
interface SpawnTask {
  readonly sequence: number
  state: SpawnState
}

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

/**
 * A page's side of the ready barrier. For each spawn command it loads the mode scene, moves the player, and tells the
 * manager that it is ready.
 */
export class Spawner {
  readonly #context: PluginContext
  readonly #lobbyUrl: string
  readonly #send: (request: PlayerRequest) => void
  #current: SpawnTask | null = null
  #allowArrival: (() => void) | null = null

  constructor(context: PluginContext, lobbyUrl: string, send: (request: PlayerRequest) => void) {
    this.#context = context
    this.#lobbyUrl = lobbyUrl
    this.#send = send
  }

  /** The sequence of the latest spawn command, once it has been carried out. Null while it is under way. */
  get syncedSequence(): number | null {
    return this.#current?.state.kind === 'synced' ? this.#current.sequence : null
  }

  update(view: FullView, seconds: number): void {
    const command = view.spawnCommand
    const source = worldUrlOf(view, this.#lobbyUrl)
    const modeScene = this.#isOpen(source)
      ? this.#context.setModeScene(view.hasModeScene ? view.mode : null)
      : 'loading'
    if (this.#current?.sequence !== command.sequence) {
      // A command with a position starts its own travel, which replaces the last.
      if (!command.position) this.#cancelTravel()
      this.#current = { sequence: command.sequence, state: { kind: 'pending' } }
    }
    const task = this.#current
    this.#failOrRetry(task, modeScene, seconds)
    if (task.state.kind === 'pending') this.#startTravel(task, command, source)

    const { kind } = task.state
    this.#setArrivalDelayed(modeScene === 'loading' && (kind === 'travelling' || kind === 'arrived'))
    if (kind === 'arrived' && modeScene === 'ready' && this.#isDestinationDrawn()) {
      task.state = { kind: 'synced' }
      this.#send({ type: 'synced', sequence: task.sequence })
    }
  }

  dispose(): void {
    this.#cancelTravel()
    this.#current = null
    this.#setArrivalDelayed(false)
    this.#context.setModeScene(null)
  }

  #isOpen(source: string): boolean {
    return source === this.#context.world.info()?.url
  }

  /** The mode scene may be the ground that the player spawns on, so their arrival waits until it is solid. */
  #setArrivalDelayed(isDelayed: boolean): void {
    if (isDelayed) {
      this.#allowArrival ??= this.#context.world.delayArrival()
    } else {
      this.#allowArrival?.()
      this.#allowArrival = null
    }
  }

  #fail(task: SpawnTask): void {
    task.state = { kind: 'failed', secondsWaited: 0 }
    // A travel can reject after a later command has replaced its task.
    if (task === this.#current) this.#send({ type: 'failed', sequence: task.sequence })
  }

  #startTravel(task: SpawnTask, { position, yaw, quiet }: SpawnCommand, source: string): void {
    if (!position && this.#isOpen(source)) {
      task.state = { kind: 'arrived' }
      return
    }
    task.state = { kind: 'travelling' }
    const pose = position ? { position, yaw: yaw ?? undefined } : null
    this.#context.world.open(source, pose, { transition: !quiet, toGround: yaw !== null }).then(
      (result) => {
        if (task.state.kind !== 'travelling') return
        // If a travel of the app's own has replaced this one, the command still stands and is tried again.
        task.state = { kind: result === 'arrived' ? 'arrived' : 'pending' }
      },
      () => this.#fail(task),
    )
  }

  /** Ends a travel that is no longer wanted, by replacing it with one to where the player is. */
  #cancelTravel(): void {
    const { world } = this.#context
    if (this.#current?.state.kind !== 'travelling' || !world.isTravelling()) return
    world.travel(world.position(), { transition: false }).catch(() => {})
  }

  #failOrRetry(task: SpawnTask, modeScene: ModeSceneState, seconds: number): void {
    const { state } = task
    if (state.kind === 'failed') {
      state.secondsWaited += seconds
      if (state.secondsWaited > RETRY_SECONDS && modeScene !== 'failed') task.state = { kind: 'pending' }
    } else if (modeScene === 'failed' && state.kind !== 'synced') {
      this.#cancelTravel()
      this.#fail(task)
    }
  }

  /** The screen fade starts to reveal only after frames have been drawn from the new place. */
  #isDestinationDrawn(): boolean {
    const { world } = this.#context
    const { ready, transition } = world.store.getState()
    return ready && !world.isTravelling() && (transition === null || transition === 'revealing')
  }
}
