import {
  type Camera,
  Group,
  type InstancedMesh,
  type MeshPhysicalMaterial,
  Object3D,
  type Scene,
  type WebGLRenderer,
  type WebGLRenderTarget,
} from 'three'
import type { GpuQueue } from '../webgl/gpu-queue.ts'
import { bytesOf } from './build-geometries.ts'
import type { Drawable, Model } from './build-model.ts'
import type { DisposeScope } from './dispose-scope.ts'
import type { Rehearsal, Scheduler, Task } from './scheduler.ts'

export interface WarmUpOptions {
  renderer: WebGLRenderer
  scene: Scene
  camera(): Camera
  /** See `watchTarget`. */
  target(): WebGLRenderTarget | null
  gpu: GpuQueue
  scheduler: Scheduler
}

/** Compiles a model's programs and uploads its buffers, so that its first real frame does neither. */
export interface WarmUp {
  /** Must be in the scene. Nothing in it is ever visible. */
  readonly backstage: Group
  warm(model: Model, scope: DisposeScope): Task
}

/** A link is charged to the GPU queue as this many bytes, which keeps uploads from piling up behind it. */
const LINK_COST = 4 * 2 ** 20

/** Shows `renderer.compile` one object, without its children or its lights. */
class Only extends Object3D {
  subject: Object3D = this
  override traverse(visit: (object: Object3D) => void): void {
    visit(this.subject)
  }
}

/** Makes a drawable draw nothing, in every pass, until the returned undo is called. Other users of its geometry go on. */
function drawEmpty(drawable: Drawable): () => void {
  const { geometry, frustumCulled, onBeforeRender, onAfterRender, onBeforeShadow, onAfterShadow } = drawable
  const { count } = geometry.drawRange
  const empty = (): void => void Object.assign(geometry.drawRange, { count: 0 })
  const restore = (): void => void Object.assign(geometry.drawRange, { count })
  Object.assign(drawable, {
    frustumCulled: false,
    onBeforeRender: empty,
    onBeforeShadow: empty,
    onAfterRender: restore,
    onAfterShadow: restore,
  })
  drawable.layers.enableAll()
  return () => {
    Object.assign(drawable, { frustumCulled, onBeforeRender, onAfterRender, onBeforeShadow, onAfterShadow })
    drawable.layers.disableAll()
  }
}

/** A program depends on where the scene is drawn to, which is a render target in an app with post-processing. */
export function watchTarget(renderer: WebGLRenderer, scene: Scene, signal: AbortSignal): WarmUpOptions['target'] {
  let target: WebGLRenderTarget | null = null
  const { onAfterRender } = scene
  scene.onAfterRender = function (this: Scene, ...args) {
    target = renderer.getRenderTarget()
    onAfterRender.apply(this, args)
  }
  signal.addEventListener('abort', () => Object.assign(scene, { onAfterRender }))
  return () => target
}

export function createWarmUp({ renderer, scene, camera, target, gpu, scheduler }: WarmUpOptions): WarmUp {
  const backstage = Object.assign(new Group(), { name: 'seamwalk backstage' })
  const only = new Only()
  const uploaded = new WeakSet<object>()
  let linking: (() => boolean) | null = null

  function* compile(drawable: Drawable): Task {
    // One link at a time: without parallel compilation, the frame after a link waits for it.
    yield { until: () => scheduler.hurry || !linking || linking() }
    const programs = renderer.info.programs ?? []
    const known = programs.length
    const previous = renderer.getRenderTarget()
    only.subject = drawable
    renderer.setRenderTarget(target())
    renderer.compile(only, camera(), scene)
    renderer.setRenderTarget(previous)
    only.subject = only
    const fresh = programs.slice(known) as unknown as {
      isReady(): boolean
      program?: unknown
      getUniforms(): unknown
    }[]
    if (fresh.length === 0) return
    gpu.add(LINK_COST)
    const sent = gpu.sent
    const linked = (): boolean =>
      gpu.sent - gpu.backlog >= sent && fresh.every((each) => !each.program || each.isReady())
    linking = linked
    if (scheduler.hurry) return
    yield { until: () => scheduler.hurry || linked() }
    // Reading a program's uniforms is its other large cost. Here it is a slice of its own, not part of a frame.
    for (const each of fresh) yield void (each.program && each.getUniforms())
  }

  function rehearsalOf(drawable: Drawable): Rehearsal {
    const { geometry } = drawable
    const instances = (drawable as InstancedMesh).instanceMatrix?.array.byteLength ?? 0
    const bytes = (uploaded.has(geometry) ? 0 : bytesOf(geometry)) + instances
    uploaded.add(geometry)
    let undo = (): void => {}
    return {
      bytes,
      show() {
        undo = drawEmpty(drawable)
      },
      hide: () => undo(),
    }
  }

  return {
    backstage,
    *warm({ root, drawables }, scope) {
      for (const drawable of new Map(drawables.map((each) => [each.material, each])).values()) yield* compile(drawable)
      for (const drawable of drawables) drawable.layers.disableAll()
      backstage.add(root)
      scope.own(() => root.removeFromParent())
      // Glass makes three draw all that is opaque a second time, with other programs. So it stays while the rest rehearse.
      const glass = drawables.find(({ material }) => (material as MeshPhysicalMaterial).transmission > 0)
      const undo = glass && drawEmpty(glass)
      const others = drawables.filter((each) => each !== glass).map(rehearsalOf)
      yield { rehearse: others.length > 0 ? others : [{ bytes: 0, show() {}, hide() {} }] }
      undo?.()
      for (const drawable of drawables) drawable.layers.set(0)
      root.removeFromParent()
    },
  }
}
