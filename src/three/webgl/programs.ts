import { type Camera, Object3D, type Scene, type WebGLRenderer, type WebGLRenderTarget } from 'three'

/** A program whose link has begun. */
export interface NewProgram {
  isLinked(): boolean
  /** Has three look up its uniforms, which it would otherwise do in the first frame that draws with it. */
  readUniforms(): void
}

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
  { scene, camera, target }: { scene: Scene; camera: Camera; target: WebGLRenderTarget | null },
): NewProgram[] {
  const programs = (renderer.info.programs ?? []) as unknown as ThreeProgram[]
  const known = programs.length
  const previousTarget = renderer.getRenderTarget()
  renderer.setRenderTarget(target)
  try {
    renderer.compile(new SingleObject(object), camera, scene)
  } finally {
    renderer.setRenderTarget(previousTarget)
  }
  return programs.slice(known).map((added) => ({
    isLinked: () => !added.program || added.isReady(),
    readUniforms() {
      if (added.program) added.getUniforms()
    },
  }))
}

/** A program depends on where the scene is drawn to, which is a render target in an app with post-processing. */
export function watchRenderTarget(
  renderer: WebGLRenderer,
  scene: Scene,
): { readonly latest: WebGLRenderTarget | null; dispose(): void } {
  const previous = scene.onAfterRender
  const watcher = {
    latest: null as WebGLRenderTarget | null,
    dispose() {
      // Whoever has set the callback since may be calling this one, and must keep theirs.
      if (scene.onAfterRender === onAfterRender) scene.onAfterRender = previous
    },
  }
  function onAfterRender(this: Scene, ...args: Parameters<Scene['onAfterRender']>): void {
    watcher.latest = renderer.getRenderTarget()
    previous.apply(this, args)
  }
  scene.onAfterRender = onAfterRender
  return watcher
}
