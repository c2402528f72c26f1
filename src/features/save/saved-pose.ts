import type { Json, PhysicsQueries, PluginContext, Pose, Vec3, WorldApi, ZoneId } from '../../world/api/index.ts'

/** The pose is a value of zone state that belongs to no zone, so each world's name has its own. */
const NO_ZONE = '' as ZoneId
const KEY = 'seamwalk pose'
const SECONDS_BETWEEN_WRITES = 3
/** Ground is looked for this many metres above and below the feet. */
const GROUND_REACH = 0.2
/** Square metres of ground that a player who was built over is moved to. */
const LEAST_ROOM = 100

/** `isInside` is set if it seemed to be inside a solid already, as it does under a roof that has no underside. */
type KeptPose = Pose & { isInside?: true }

function isPose(value: unknown): value is KeptPose {
  const { position, yaw, pitch } = (value ?? {}) as Partial<Pose>
  return Array.isArray(position) && position.length === 3 && [...position, yaw, pitch].every(Number.isFinite)
}

const isSamePose = (a: Pose, b: Pose): boolean =>
  a.yaw === b.yaw && a.pitch === b.pitch && a.position.every((value, axis) => value === b.position[axis])

/** Keeps where the player last stood on fixed ground, and starts them there on the next visit. */
export class SavedPose {
  readonly #world: WorldApi
  readonly #physics: PhysicsQueries
  readonly #setStart: PluginContext['setStart']
  readonly #mayKeep: (pose: Pose) => boolean
  readonly #cancels: (() => void)[]
  /** The saved pose that is the start, until the first arrival. Undefined before any world has opened. */
  #resumed: KeptPose | null | undefined
  #lastSeen: Pose | null = null
  #unwritten: KeptPose | null = null
  #isStored = false
  #secondsToNextWrite = 0

  constructor({ world, physics, setStart }: PluginContext, mayKeep: (pose: Pose) => boolean) {
    if (!physics) throw new Error("A save's `pose` needs physics, since it keeps only a place on solid ground.")
    this.#world = world
    this.#physics = physics
    this.#setStart = setStart
    this.#mayKeep = mayKeep
    this.#cancels = [
      world.on('spawn', ({ position }) => this.#checkFirstArrival(position)),
      world.state.subscribe(() => this.#forgetIfCleared()),
    ]
  }

  /** Call when a world has opened. Only the first has its start replaced. */
  resume(): void {
    if (this.#resumed !== undefined) return
    const saved = this.#world.state.get(NO_ZONE, KEY)
    this.#resumed = isPose(saved) ? saved : null
    if (this.#resumed) this.#setStart(this.#resumed)
  }

  update(seconds: number): void {
    const world = this.#world
    this.#secondsToNextWrite -= seconds
    if ((world.game()?.snapshot()?.phase ?? 'lobby') !== 'lobby') {
      // The last place may be the pad that began the match, and a reload there would begin another.
      this.#unwritten = null
      if (this.#isStored) world.state.set(NO_ZONE, KEY, undefined)
      return
    }
    // A travel may lead to another world, so what is of this one is written first.
    if (world.isTravelling()) this.flush()
    else this.#notePose()
    if (this.#secondsToNextWrite <= 0) this.flush()
  }

  flush(): void {
    const pose = this.#unwritten
    if (!pose) return
    this.#unwritten = null
    this.#secondsToNextWrite = SECONDS_BETWEEN_WRITES
    this.#world.state.set(NO_ZONE, KEY, { ...pose } satisfies Json)
  }

  dispose(): void {
    this.flush()
    for (const cancel of this.#cancels) cancel()
  }

  #notePose(): void {
    const pose = this.#world.pose()
    if (!pose || (this.#lastSeen && isSamePose(pose, this.#lastSeen))) return
    this.#lastSeen = pose
    if (!this.#isOnFixedGround(pose.position) || !this.#mayKeep(pose)) return
    this.#unwritten = this.#physics.isInsideSolid(pose.position) ? { ...pose, isInside: true } : pose
  }

  /** What moves will be somewhere else after a reload. */
  #isOnFixedGround([x, y, z]: Vec3): boolean {
    return this.#physics.fixedGroundBelow([x, y + GROUND_REACH, z], 2 * GROUND_REACH) !== null
  }

  /** An app that clears the save and reloads must not get the pose back. */
  #forgetIfCleared(): void {
    const isStored = this.#world.state.get(NO_ZONE, KEY) !== undefined
    if (this.#isStored && !isStored) this.#unwritten = null
    this.#isStored = isStored
  }

  /** With no navmesh, it leads to the start. */
  async #leaveSolid(feet: Vec3): Promise<void> {
    const world = this.#world
    const navigation = world.info()?.navmesh ? await world.navigation() : null
    const free = await navigation?.nearestFreeGround(feet, { minArea: LEAST_ROOM })
    const now = world.position()
    if (now && !world.isTravelling() && this.#physics.isInsideSolid(now))
      await world.travel(free ?? null, { transition: false })
  }

  /** A new bake may have taken the saved place's ground, or built over it. */
  #checkFirstArrival(feet: Vec3): void {
    const saved = this.#resumed?.position
    const wasInside = this.#resumed?.isInside
    this.#resumed = null
    // The app's own `start`, or a travel, may have led elsewhere.
    if (!saved || Math.hypot(feet[0] - saved[0], feet[2] - saved[2]) > GROUND_REACH) return
    const isBuiltOver = !wasInside && this.#isOnFixedGround(feet) && this.#physics.isInsideSolid(feet)
    if (isBuiltOver) this.#leaveSolid(feet).catch(() => {})
    // Ground that has only failed to load may still be there.
    if (this.#isOnFixedGround(feet) || !this.#world.groundAt(feet).isReady) return
    // If that fails, the player falls, and is caught as after any fall.
    this.#world.travel(null, { transition: false }).catch(() => {})
  }
}
