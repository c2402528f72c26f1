import { Vector3 } from 'three'
import { CAMERA_PRIORITY, type Plugin, type PluginContext } from '../../world/api/index.ts'
import { groundGoal, reachableGoal } from '../pointing/goals.ts'
import { GroundPointer, isFreeToRoam } from '../pointing/ground-pointer.ts'

export interface ClickToWalkOptions {
  /** Metres a second. Default: the player's walking speed. */
  speed?: number
}

/** Under these cameras, a click is not for walking. */
const OTHER_CAMERAS: readonly unknown[] = [CAMERA_PRIORITY.overview, CAMERA_PRIORITY.mode, CAMERA_PRIORITY.cutscene]

class ClickToWalk implements Plugin {
  readonly #context: PluginContext
  readonly #options: ClickToWalkOptions
  readonly #pointer: GroundPointer
  readonly #stopListening: () => void
  #navigation: 'unasked' | 'downloading' | 'asked' = 'unasked'

  constructor(context: PluginContext, options: ClickToWalkOptions) {
    this.#context = context
    this.#options = options
    this.#pointer = new GroundPointer(context, { isOn: this.#isOn, go: this.#go })
    this.#stopListening = context.world.on('spawn', ({ path }) => path === null && this.#pointer.cancel())
  }

  lateUpdate(seconds: number): void {
    const { world } = this.#context
    // Steering ends a walk by itself, but not one that is still being planned.
    if (this.#pointer.isGoing && (world.input.right || world.input.forward || !this.#mayWalk())) this.#pointer.cancel()
    this.#pointer.update(seconds)
    if (this.#navigation === 'unasked') this.#downloadNavigation()
  }

  isSettled(): boolean {
    return this.#navigation !== 'downloading'
  }

  dispose(): void {
    this.#stopListening()
    this.#pointer.dispose()
  }

  /** After the first step, which should not wait for it, and before the first click, which should not either. */
  #downloadNavigation(): void {
    const { world } = this.#context
    const { ready, flying } = world.store.getState()
    if (!ready || flying || !world.info()?.navmesh) return
    this.#navigation = 'downloading'
    const end = (): void => {
      this.#navigation = 'asked'
    }
    // If it fails, a click asks again, and reports that.
    world.navigation().then(end, end)
  }

  #mayWalk(): boolean {
    return isFreeToRoam(this.#context) && !OTHER_CAMERAS.includes(this.#context.world.cameraPriority())
  }

  readonly #isOn = (): boolean => this.#mayWalk() && !this.#context.world.isTravelling()

  readonly #go = async (place: Vector3, signal: AbortSignal): Promise<boolean> => {
    const { world, host } = this.#context
    const { surfaces } = this.#pointer
    const how = { speed: this.#options.speed, turn: true, signal }
    if (!world.info()?.navmesh) return (await world.walkAlong([place.toArray()], how)) !== 'blocked'
    const eye = host.camera().getWorldPosition(new Vector3())
    const navigation = await world.navigation()
    const searches = [
      () => groundGoal(navigation, surfaces, place),
      () => reachableGoal(navigation, surfaces, { from: world.position() ?? place.toArray(), place, eye }),
    ]
    for (const search of searches) {
      const goal = await search()
      if (signal.aborted) return true
      if (!goal) continue
      this.#pointer.markGoal(goal.end)
      if ((await navigation.goTo(goal.to, { ...how, nearest: goal.nearest })) !== 'unreachable') return true
    }
    return false
  }
}

/** A click or a tap on the ground shows a mark, and walks the player there, round what is in the way. */
export const clickToWalk = (options: ClickToWalkOptions = {}): Plugin => ({
  setup: (context) => ({ dispose: context.world.addPlugin(new ClickToWalk(context, options)) }),
})
