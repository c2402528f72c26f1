import { type Camera, Object3D, type Scene, type WebGLRenderer, type WebGLRenderTarget } from 'three'
import type { NewProgram } from '../backend.ts'

/** An entry of `renderer.info.programs`. `program` is undefined once three has deleted it. */
interface ThreeProgram {
  program?: WebGLProgram
  isReady(): boolean
  getUniforms(): unknown
}

/** `renderer.compile` finds materials by `traverse`, so this shows it one object, without its children or its lights. */
class SingleObject extends Object3D {
  readonly #object: Object3D

  constructor(object: Object3D) {
    super()
    this.#object = object
  }

  override traverse(visit: (object: Object3D) => void): void {
    visit(this.#object)
  }
}

export function compileAlone(
  renderer: WebGLRenderer,
  object: Object3D,
  { scene, camera, targets }: { scene: Scene; camera: Camera; targets: (WebGLRenderTarget | null)[] },
): NewProgram[] {
  const programs = (renderer.info.programs ?? []) as unknown as ThreeProgram[]
  const known = programs.length
  const previousTarget = renderer.getRenderTarget()
  // A headset's target has the canvas's programs, and its textures may be bound only during one of its frames.
  const canvas = previousTarget && Reflect.get(previousTarget, 'isXRRenderTarget') ? previousTarget : null
  function drawTo(target: WebGLRenderTarget | null): void {
    if (target !== renderer.getRenderTarget()) renderer.setRenderTarget(target)
  }
  try {
    for (const target of targets) {
      drawTo(target ?? canvas)
      renderer.compile(new SingleObject(object), camera, scene)
    }
  } finally {
    drawTo(previousTarget)
  }
  // A lost context takes the list with it. Its programs would never say that they are ready.
  const isGone = ({ program }: ThreeProgram): boolean =>
    !program || renderer.getContext().isContextLost() || (renderer.info.programs as unknown) !== programs
  return programs.slice(known).map((added) => ({
    isLinked: () => isGone(added) || added.isReady(),
    readUniforms() {
      if (!isGone(added)) added.getUniforms()
    },
  }))
}
