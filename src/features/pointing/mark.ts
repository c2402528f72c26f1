import { Group, Mesh, MeshBasicMaterial, PlaneGeometry, RingGeometry, Vector3 } from 'three'
import type { PluginContext } from '../../world/api/index.ts'
import { type SurfacePoint, UP } from './surfaces.ts'

export type MarkState = 'hover' | 'goal' | 'unreachable' | 'visitor'

const LOOKS: Record<MarkState, { colour: string; opacity: number }> = {
  hover: { colour: '#ffffff', opacity: 0.7 },
  goal: { colour: '#ffffff', opacity: 1 },
  unreachable: { colour: '#ff4a3d', opacity: 1 },
  visitor: { colour: '#2f9bff', opacity: 1 },
}
/** In metres, and at least as a share of its distance from the camera. */
const RADIUS = { metres: 0.28, ofDistance: 0.025 }
const [lens, flat] = [new Vector3(), -Math.PI / 2]

const createMaterial = (): MeshBasicMaterial =>
  new MeshBasicMaterial({ transparent: true, depthWrite: false, fog: false, toneMapped: false })

/** A ring on the ground, with a dark rim that shows on any floor. It has a dot at a goal, and a cross where there is no way. */
export class Mark {
  readonly #host: PluginContext['host']
  readonly #light = createMaterial()
  readonly #dark = createMaterial()
  readonly #rim = new Mesh(new RingGeometry(0.66, 1.08, 40).rotateX(flat), this.#dark)
  readonly #ring = new Mesh(new RingGeometry(0.74, 1, 40).rotateX(flat), this.#light)
  readonly #dot = new Mesh(new RingGeometry(0, 0.42, 24).rotateX(flat), this.#light)
  readonly #cross = [1, -1].map(
    (side) => new Mesh(new PlaneGeometry(1.5, 0.2).rotateX(flat).rotateY((side * Math.PI) / 4), this.#light),
  )
  readonly #meshes = [this.#rim, this.#ring, this.#dot, ...this.#cross]
  readonly #object = new Group().add(...this.#meshes)
  readonly #stopWarming: () => void
  #place: SurfacePoint | null = null

  constructor({ world, host }: Pick<PluginContext, 'world' | 'host'>) {
    this.#host = host
    this.#dark.color.set(0)
    for (const mesh of this.#meshes) {
      mesh.raycast = () => {}
      // After water and glass, and the rim first.
      mesh.renderOrder = mesh === this.#rim ? 1 : 2
    }
    this.#object.name = 'seamwalk mark'
    this.#object.visible = false
    host.scene.add(this.#object)
    this.#stopWarming = world.warm(this.#object)
  }

  show(place: SurfacePoint, state: MarkState): void {
    const { colour, opacity } = LOOKS[state]
    this.#place = place
    this.#light.color.set(colour)
    this.#light.opacity = opacity
    this.#dark.opacity = opacity * 0.5
    this.#dot.visible = state === 'goal' || state === 'visitor'
    for (const bar of this.#cross) bar.visible = state === 'unreachable'
    this.#object.userData.state = state
    this.#object.visible = true
    this.#object.quaternion.setFromUnitVectors(UP, place.normal)
    this.update()
    this.#host.invalidate()
  }

  hide(): void {
    if (!this.#place) return
    this.#place = null
    this.#object.visible = false
    this.#host.invalidate()
  }

  /** Call once the camera has been placed. */
  update(): void {
    if (!this.#place) return
    const { point, normal } = this.#place
    const distance = this.#host.camera().getWorldPosition(lens).distanceTo(point)
    const radius = Math.max(RADIUS.metres, distance * RADIUS.ofDistance)
    this.#object.scale.setScalar(radius)
    // Clear of a rug's edge or a cobble.
    this.#object.position.copy(point).addScaledVector(normal, radius * 0.15)
  }

  dispose(): void {
    this.#stopWarming()
    this.#object.removeFromParent()
    for (const { geometry } of this.#meshes) geometry.dispose()
    this.#light.dispose()
    this.#dark.dispose()
  }
}
