import { Vector3 } from 'three'
import type { PluginContext, Vec3 } from '../../world/api/index.ts'
import { type Arc, MOST_ARC_POINTS } from './arc.ts'
import { bendTube, createTube, disposeShape } from './shapes.ts'

/** How far from the arc's end the navmesh may be, in metres. It stops short of walls, and runs straight over stairs. */
const SLACK = { sideways: 0.6, vertical: 0.4 }
/** The navmesh is asked again once the arc's end has moved by this many metres. */
const LEAST_MOVE = 0.05
const COLOURS = { open: '#4fd6ff', shut: '#ff5a4f' }
const RING = Array.from({ length: 25 }, (_, i) =>
  new Vector3().setFromCylindricalCoords(0.25, (i * Math.PI) / 12, 0.04),
)

function isWithinSlack(ground: Vec3 | null, hit: Vec3): boolean {
  if (!ground) return false
  const [x, y, z] = ground.map((value, axis) => value - hit[axis])
  return Math.hypot(x, z) <= SLACK.sideways && Math.abs(y) <= SLACK.vertical
}

/** Shows where a teleport would lead, and carries it out behind the cover. */
export class Teleport {
  readonly #context: PluginContext
  readonly #arc = createTube('seamwalk teleport arc', MOST_ARC_POINTS)
  readonly #mark = createTube('seamwalk teleport mark', RING.length)
  /** The last answer. The arc's end has usually moved on a little since. */
  #known: { hit: Vec3; landing: Vec3 | null } | null = null
  #isAsking = false
  #state: { is: 'idle' | 'checking' | 'travelling' | 'disposed' } | { is: 'covering'; landing: Vec3 } = { is: 'idle' }

  constructor(context: PluginContext) {
    this.#context = context
    bendTube(this.#mark, RING, new Vector3(), 0.025)
    this.#mark.material.color.set(COLOURS.open)
    context.host.scene.add(this.#arc, this.#mark)
  }

  get needsCover(): boolean {
    return this.#state.is === 'covering' || this.#state.is === 'travelling'
  }

  get isUnderWay(): boolean {
    return this.#state.is !== 'idle'
  }

  /** Call in each frame, with null while nothing aims. */
  show(arc: Arc | null): void {
    if (!arc?.hit) this.#known = null
    else if (!this.#isAsking) void this.#askAbout(arc.hit)
    const landing = this.#known?.landing
    this.#arc.visible = arc !== null
    this.#mark.visible = Boolean(landing)
    if (!arc) return
    bendTube(this.#arc, arc.points, this.#arc.position.copy(arc.points[0]), 0.008)
    this.#arc.material.color.set(landing ? COLOURS.open : COLOURS.shut)
    if (!landing || !this.#known || !arc.hit) return
    const [x, y, z] = arc.hit
    const { hit } = this.#known
    this.#mark.position.set(x + landing[0] - hit[0], y, z + landing[2] - hit[2])
  }

  /** Goes to the end of an arc, if one could walk there. */
  async go({ hit }: Arc): Promise<void> {
    if (!hit || this.isUnderWay) return
    const checking = { is: 'checking' } as const
    this.#state = checking
    const landing = await this.#landingAt(hit)
    if (this.#state === checking) this.#state = landing ? { is: 'covering', landing } : { is: 'idle' }
  }

  /** Call in each frame. Any other travel wins over a teleport that has not set out. */
  update(isCovered: boolean): void {
    const { world, reportFailure } = this.#context
    const state = this.#state
    if (state.is !== 'checking' && state.is !== 'covering') return
    if (world.isTravelling()) {
      this.#state = { is: 'idle' }
    } else if (state.is === 'covering' && isCovered) {
      this.#state = { is: 'travelling' }
      void world
        .travel(state.landing, { transition: false })
        .catch(reportFailure)
        .then(() => (this.#state = { is: 'idle' }))
    }
  }

  dispose(): void {
    this.#state = { is: 'disposed' }
    disposeShape(this.#arc)
    disposeShape(this.#mark)
  }

  async #askAbout(hit: Vec3): Promise<void> {
    const known = this.#known?.hit
    if (known && Math.hypot(...hit.map((value, axis) => value - known[axis])) < LEAST_MOVE) return
    this.#isAsking = true
    this.#known = { hit, landing: await this.#landingAt(hit) }
    this.#isAsking = false
  }

  /** The point of the navmesh that a place stands for, if there is a route to it. */
  async #landingAt(hit: Vec3): Promise<Vec3 | null> {
    const { world, reportFailure } = this.#context
    const feet = world.position()
    if (!feet || !world.info()?.navmesh) return null
    try {
      const navigation = await world.navigation()
      if (!isWithinSlack(await navigation.nearestGround(hit), hit)) return null
      // The very nearest ground may be shut in, as that under a stool is.
      const end = (await navigation.findRoute(feet, hit, { nearest: true }))?.at(-1) ?? null
      return isWithinSlack(end, hit) ? end : null
    } catch (error) {
      if (this.#state.is !== 'disposed') reportFailure(error)
      return null
    }
  }
}
