// Every draw of every pass goes through `renderBufferDirect`. That is where a material becomes one of its kind, a fade
// gets its value, and a mesh that is being warmed is kept out of the picture.
import {
  BackSide,
  type Camera,
  CullFaceBack,
  CullFaceFront,
  DoubleSide,
  type Material,
  type Mesh,
  type WebGLRenderer,
} from 'three'
import { wrapMethod } from '../../tasks/wrap-method.ts'
import { type FadingGroup, fadingGroupOf } from '../scene/fading-group.ts'
import { UnseenMeshes } from '../scene/unseen.ts'
import type { WebGlMaterials } from './materials.ts'
import { UnseenDraws } from './pipelines.ts'
import { FADE_UNIFORM } from './shaders.ts'
import { TemporaryValues } from './temporary-values.ts'

type Draw = WebGLRenderer['renderBufferDirect']
type SetMaterial = WebGLRenderer['state']['setMaterial']

interface ProgramOfMaterial {
  currentProgram: { getUniforms(): { setValue(gl: unknown, name: string, value: number[]): void } }
}

export class DrawInterceptor {
  readonly dispose: () => void
  readonly unseen = new UnseenMeshes()
  readonly #renderer: WebGLRenderer
  readonly #materials: WebGlMaterials
  readonly #mainCamera: () => Camera
  readonly #unseenDraws: UnseenDraws
  readonly #values = new TemporaryValues()
  // These four are of the draw that is under way.
  #material: Material | null = null
  /** The shares of the range that are cut off below and above. */
  readonly #fade = [0, 0]
  #cullsFront = false
  #setMaterial: SetMaterial = () => {}

  constructor(renderer: WebGLRenderer, materials: WebGlMaterials, mainCamera: () => Camera) {
    this.#renderer = renderer
    this.#materials = materials
    this.#mainCamera = mainCamera
    this.#unseenDraws = new UnseenDraws(renderer)
    this.dispose = wrapMethod(renderer, 'renderBufferDirect', this.#intercept)
  }

  /** Runs `work`, which chooses a program, while a material looks like the others of its kind. */
  asItsKind<Result>(materials: Material | Material[], work: () => Result): Result {
    if (!Array.isArray(materials)) this.#materials.fillIn(materials, this.#values)
    try {
      return work()
    } finally {
      this.#values.restore()
    }
  }

  readonly #intercept = (draw: Draw, ...args: Parameters<Draw>): void => {
    const [camera, scene, geometry, material, object] = args
    if (this.unseen.has(object)) {
      const whole = [camera, scene, geometry, material, object, null] as unknown as Parameters<Draw>
      this.#unseenDraws.draw(object as Mesh, material, () => this.#draw(draw, whole, null))
      return
    }
    const group = fadingGroupOf(object)
    // A shadow pass has no scene.
    const isOverridden = !scene || material === scene.overrideMaterial
    if (!group?.isLeftOutOf(isOverridden, camera, this.#mainCamera)) this.#draw(draw, args, group)
  }

  #draw(draw: Draw, args: Parameters<Draw>, group: FadingGroup | null): void {
    const material = args[3]
    if (!this.#materials.has(material)) {
      draw(...args)
      return
    }
    const { state } = this.#renderer
    this.#followFeatures(material)
    this.#material = material
    this.#cullsFront = false
    this.#fade[0] = group?.from ?? 0
    this.#fade[1] = 1 - (group?.to ?? 1)
    this.#setMaterial = state.setMaterial
    state.setMaterial = this.#onProgramChosen
    this.#materials.fillIn(material, this.#values)
    try {
      draw(...args)
    } finally {
      this.#values.restore()
      state.setMaterial = this.#setMaterial
      if (this.#cullsFront) state.setCullFace(CullFaceBack)
    }
  }

  /** Has three choose a program again, without `needsUpdate`, after which a derived material would not follow its source's. */
  #followFeatures(material: Material): void {
    const { features } = this.#materials.environment
    const properties = this.#renderer.properties.get(material) as { __version?: number; seamwalkFeatures?: unknown }
    if (properties.seamwalkFeatures === features) return
    properties.__version = undefined
    properties.seamwalkFeatures = features
  }

  /** three calls `state.setMaterial` once the program is in use, and before it draws. */
  readonly #onProgramChosen: SetMaterial = (material, frontFaceCW, clippingPlanes) => {
    // On the way there, it may prepare an environment map with draws of its own.
    if (material !== this.#material) return this.#setMaterial(material, frontFaceCW, clippingPlanes)
    const renderer = this.#renderer
    const hasTwoSidedProgram = material.side === DoubleSide
    this.#values.restore()
    const { currentProgram } = renderer.properties.get(material) as ProgramOfMaterial
    currentProgram.getUniforms().setValue(renderer.getContext(), FADE_UNIFORM, this.#fade)
    // three draws back faces by reversing the winding, which a two-sided program would take for front faces.
    this.#cullsFront = hasTwoSidedProgram && material.side === BackSide
    this.#setMaterial(material, frontFaceCW !== this.#cullsFront, clippingPlanes)
    if (this.#cullsFront) renderer.state.setCullFace(CullFaceFront)
  }
}
