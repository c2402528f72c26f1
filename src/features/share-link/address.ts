import type { Plugin, PluginContext, Pose } from '../../world/api/index.ts'
import { isInMatch } from '../in-match.ts'
import { queryOf, withPoseQuery } from './link.ts'

/** The pose is looked at this often. Safari throws after 100 changes of the address in half a minute. */
const SECONDS_BETWEEN_LOOKS = 0.4
/** A change of address costs the frame some time, so during a walk it waits for up to so many looks. */
const LONGEST_WAIT = 5
/** Ground is looked for this many metres above and below the feet. */
const GROUND_REACH = 0.5

/** Keeps the player's pose in the page's address, from when they first move. */
export class Address implements Plugin {
  readonly #context: PluginContext
  /** The world that the page opens with. A place in any other cannot be linked to. */
  #worldUrl: string | undefined
  /** The query that the address stands for, and that of the last look. */
  #written: string | null = null
  #seen: string | null = null
  #looksWaited = 0
  #secondsToNextLook = 0

  constructor(context: PluginContext) {
    this.#context = context
  }

  /** The link to where the player is, or else to where they last stood. */
  href(): string {
    const query = this.#query() ?? this.#seen
    return query === null ? location.href : withPoseQuery(location.href, query)
  }

  update(seconds: number): void {
    this.#secondsToNextLook -= seconds
    // The start is noted in its first frame, so that any move from there is one.
    if (this.#secondsToNextLook > 0 && this.#written !== null) return
    this.#secondsToNextLook = SECONDS_BETWEEN_LOOKS
    const query = this.#query()
    if (query === null) return
    const isAtRest = query === this.#seen
    this.#seen = query
    if (query) this.#written ??= query
    if (query === this.#written || (!isAtRest && ++this.#looksWaited < LONGEST_WAIT)) return
    this.#written = query
    this.#looksWaited = 0
    try {
      history.replaceState(history.state, '', withPoseQuery(location.href, query))
    } catch {
      // A sandboxed frame may not change its address. The button still gives the link.
    }
  }

  /** Empty where a link must name no place, and null where it should keep the last. */
  #query(): string | null {
    const { world } = this.#context
    const { ready, flying } = world.store.getState()
    const pose = world.pose()
    if (!ready || !pose || world.isTravelling()) return null
    this.#worldUrl ??= world.info()?.url
    // A match places its players itself, and its last place may be the pad that would begin another.
    if (isInMatch(world) || flying || world.info()?.url !== this.#worldUrl) return ''
    return this.#canStartAt(pose) ? queryOf(pose) : null
  }

  /** What moves will be somewhere else when the link is opened. */
  #canStartAt({ position: [x, y, z] }: Pose): boolean {
    return this.#context.physics?.fixedGroundBelow([x, y + GROUND_REACH, z], 2 * GROUND_REACH) !== null
  }
}
