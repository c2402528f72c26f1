import { type Camera, type Object3D, type Scene, type WebGLRenderer, WebGLRenderTarget } from 'three'
import { type Vec3, ZERO } from '../../format/space.ts'
import { Shift } from './shift.ts'

/** One drawing of the scene, of which an app with post-processing or a second camera has several in a frame. */
export interface Pass {
  camera: Camera
  /** All is drawn with one material, as for depth or normals, so no shader of Seamwalk's can discard anything. */
  isOverridden: boolean
}

/** Watches how the app draws its scene. */
export interface PassWatcher {
  /** One of each kind of place that the scene has been drawn to. A program serves only one kind. */
  targets(): (WebGLRenderTarget | null)[]
  /** Changes whenever the same materials need other programs. */
  settings(): string
  /** Hides in each pass the objects that `choose` gives for it. Returns the cancel. */
  hideInPasses(choose: (pass: Pass) => Iterable<Object3D>): () => void
  /** The point in the world that shaders take for zero. */
  origin(): Vec3
  /** Call in each frame, outside any drawing. */
  setOrigin(origin: Vec3): void
  dispose(): void
}

/** `scene.onBeforeRender` is given the target as its fourth argument, which three's types do not say. */
type BeforeRender = (renderer: WebGLRenderer, scene: Scene, camera: Camera, target: WebGLRenderTarget | null) => void

function sceneSettingsOf(renderer: WebGLRenderer, { environment, fog }: Scene): unknown[] {
  const image = environment?.image as { height?: number; length?: number } | undefined
  const { toneMapping, outputColorSpace, clippingPlanes, localClippingEnabled, shadowMap } = renderer
  return [
    [environment?.mapping, image?.height, image?.length, fog?.constructor.name],
    [toneMapping, outputColorSpace, clippingPlanes.length, localClippingEnabled, shadowMap.enabled, shadowMap.type],
  ]
}

/** `beforeRender` is called before each pass that is not inside another, while all is in world coordinates. */
export function watchPasses(renderer: WebGLRenderer, scene: Scene, beforeRender?: () => void): PassWatcher {
  const { onBeforeRender: earlierBefore, onAfterRender: earlierAfter } = scene
  const choosers = new Set<(pass: Pass) => Iterable<Object3D>>()
  /** The one that was drawn to last comes last. */
  const destinations = new Set<'canvas' | 'target'>()
  const overrides = new Set<string>()
  /** For each pass that is under way: a mirror draws the scene in the middle of another pass. */
  const underWay: { hidden: Object3D[]; shift: Shift | null }[] = []
  let origin = ZERO
  // Not the app's own, which it may have disposed of.
  const anyTarget = new WebGLRenderTarget(1, 1, { depthBuffer: false })

  function onBeforeRender(this: Scene, ...args: Parameters<BeforeRender>): void {
    if (underWay.length === 0) beforeRender?.()
    ;(earlierBefore as unknown as BeforeRender).apply(this, args)
    const [, , camera, target] = args
    // A headset's target is toned and encoded as the canvas is.
    const destination = target && !Reflect.get(target, 'isXRRenderTarget') ? 'target' : 'canvas'
    if (scene.overrideMaterial) {
      overrides.add(`${scene.overrideMaterial.type} ${destination}`)
    } else {
      destinations.delete(destination)
      destinations.add(destination)
    }
    const pass = { camera, isOverridden: scene.overrideMaterial !== null }
    const shift = origin.some(Boolean) ? shiftFor(camera) : null
    const hidden = [...choosers].flatMap((choose) => [...choose(pass)]).filter(({ visible }) => visible)
    for (const object of hidden) object.visible = false
    underWay.push({ hidden, shift })
  }

  function shiftFor(camera: Camera): Shift {
    const shift = new Shift(origin)
    const isNested = underWay.length > 0
    if (!isNested) shift.addScene(scene)
    // A camera that was placed from shifted matrices, as a mirror's is, is near zero already.
    if (!isNested || shift.isInWorldCoordinates(camera)) shift.addCamera(camera)
    shift.addUniformsOf(scene.overrideMaterial)
    return shift
  }

  function endPass(): void {
    const { hidden = [], shift } = underWay.pop() ?? {}
    for (const object of hidden) object.visible = true
    shift?.undo()
  }

  function onAfterRender(this: Scene, ...args: Parameters<Scene['onAfterRender']>): void {
    endPass()
    earlierAfter.apply(this, args)
  }

  scene.onBeforeRender = onBeforeRender as unknown as Scene['onBeforeRender']
  scene.onAfterRender = onAfterRender
  return {
    targets: () =>
      destinations.size > 0 ? [...destinations].map((each) => (each === 'target' ? anyTarget : null)) : [null],
    settings: () => String([sceneSettingsOf(renderer, scene), [...destinations].sort(), [...overrides]]),
    hideInPasses(choose) {
      choosers.add(choose)
      return () => {
        choosers.delete(choose)
      }
    },
    origin: () => origin,
    setOrigin(next) {
      // A drawing that has thrown never came to its end.
      while (underWay.length > 0) endPass()
      origin = next
    },
    dispose() {
      anyTarget.dispose()
      // Whoever has set the callbacks since may be calling these, and must keep theirs.
      if ((scene.onBeforeRender as unknown) !== onBeforeRender || scene.onAfterRender !== onAfterRender) return
      scene.onBeforeRender = earlierBefore
      scene.onAfterRender = earlierAfter
    },
  }
}
