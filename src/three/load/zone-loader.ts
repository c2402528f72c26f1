import {
  type AnimationAction,
  type AnimationClip,
  AnimationMixer,
  type Camera,
  type Object3D,
  type Scene,
  Vector3,
  type WebGLRenderer,
} from 'three'
import { BAKED_KEY } from '../../format/extras.ts'
import type { LightCounts, Manifest } from '../../format/manifest.ts'
import type { Vec3 } from '../../format/space.ts'
import { buildSolids, enableSolids } from '../../rapier/colliders.ts'
import type { Collider, Engine } from '../../rapier/engine.ts'
import type { Job, Loaded, Loader } from '../../streaming/life-cycle.ts'
import { createLodFader, type Shown } from '../lod-fader.ts'
import { createLightPool, type LightPool } from '../plugins/light-pool.ts'
import { createGpuQueue } from '../webgl/gpu-queue.ts'
import { compatibleClips } from './build-clips.ts'
import { freeze, type Model } from './build-model.ts'
import { createDecoders } from './decode-workers.ts'
import { createDisposeScope, type DisposeScope } from './dispose-scope.ts'
import { type AssetLoaderOptions, createAssetLoader, type Extra } from './model-loader.ts'
import { createScheduler, type Task } from './scheduler.ts'
import { createTextures } from './textures.ts'
import { createWarmUp, type WarmUpOptions } from './warm-up.ts'

/** An attached zone's objects. They are borrowed: Seamwalk disposes of them. */
export interface ZoneContent {
  /** The root of its objects, which have the names and `userData` that three's GLTFLoader gives them. */
  object: Object3D
  animations: AnimationClip[]
  /** Seamwalk updates it while the zone is drawn. */
  mixer: AnimationMixer
}

export interface ContentOptions
  extends Pick<AssetLoaderOptions, 'retrier' | 'onFailure'>,
    Pick<WarmUpOptions, 'target'> {
  renderer: WebGLRenderer
  scene: Scene
  camera(): Camera
  engine: Engine
  urlOf(file: string): string
  manifest(): Manifest | undefined
  autoplay(): boolean
  createWorker?: () => Worker
}

export interface FrameView {
  /** They see close-ups within `range`. */
  observers: Vec3[]
  range: number
  /** The player is waiting anyway, so the budget is lifted. */
  waiting: boolean
  /** An overlay covers the scene, so nothing needs to fade. */
  hidden: boolean
}

/** All that the streamed world has in three and Rapier. */
export interface ZoneLoader {
  readonly load: Loader
  /** No warm-up, fade or release is outstanding. */
  readonly settled: boolean
  of(zone: string): ZoneContent | undefined
  /** The zone is attached, and Rapier has stepped since, so that queries see its colliders. */
  isSolid(zone: string): boolean
  shown(): Map<string, Shown>
  afterPhysicsStep(): void
  /** The bytes of a file that have come, while `waiting`. */
  received(file: string): number
  /** Takes all of it out of the scene and out of Rapier, while another world loads; or puts it back. */
  suspend(suspended: boolean): void
  frame(seconds: number, view: FrameView): void
  dispose(): void
}

export function createZoneLoader({
  renderer,
  scene,
  camera,
  target,
  engine,
  urlOf,
  manifest,
  autoplay,
  createWorker,
  retrier,
  onFailure,
}: ContentOptions): ZoneLoader {
  const gl = renderer.getContext() as WebGL2RenderingContext
  const gpu = createGpuQueue(gl)
  renderer.domElement.addEventListener('webglcontextlost', gpu.forget)
  const scheduler = createScheduler(gpu)
  const decoders = createDecoders({ urlOf, renderer, createWorker, transcoder: () => manifest()?.transcoder })
  const warmUp = createWarmUp({ renderer, scene, camera, target, gpu, scheduler })
  const assets = createAssetLoader({
    decoders,
    scheduler,
    textures: createTextures(renderer),
    warmUp,
    retrier,
    onFailure,
  })
  const stage = createLodFader()
  scene.add(stage.root.add(warmUp.backstage))

  const attached = new Map<string, { content: ZoneContent; colliders: Collider[]; solid: boolean }>()
  const mixers = new WeakMap<Model, AnimationMixer>()
  const scopes = new Set<DisposeScope>()
  const eye = new Vector3()
  let lights: { counts: LightCounts; pool: LightPool } | null = null
  let attachedThisFrame = false
  let isSuspended = false
  let clock = 0

  function free(scope: DisposeScope): void {
    if (scopes.delete(scope)) void scheduler.run(scope.release(), { priority: () => 0 })
  }

  function* bind(mixer: AnimationMixer, clips: AnimationClip[]): Task<AnimationAction[]> {
    const actions: AnimationAction[] = []
    for (const clip of clips) yield void actions.push(mixer.clipAction(clip).play())
    return actions
  }

  async function asCloseup(job: Job, model: Model, colliders: Collider[]): Promise<Pick<Loaded, 'attach' | 'detach'>> {
    const { id } = job.request
    const content: ZoneContent = { object: model.root, animations: model.clips, mixer: new AnimationMixer(model.root) }
    const clips = autoplay() ? compatibleClips(model.clips.filter((clip) => !clip.userData[BAKED_KEY])) : []
    const playing =
      clips.length > 0 ? await scheduler.run(bind(content.mixer, clips), { signal: job.signal, priority: () => 0 }) : []
    mixers.set(model, content.mixer)
    return {
      attach() {
        // By the world's clock, so that the cells of one file stay in step.
        for (const action of playing) if (action.isRunning()) action.time = clock % (action.getClip().duration || 1)
        enableSolids(engine, colliders, true)
        attached.set(id, { content, colliders, solid: false })
        attachedThisFrame = true
      },
      detach() {
        enableSolids(engine, colliders, false)
        attached.delete(id)
      },
    }
  }

  async function load(job: Job): Promise<Loaded> {
    const { kind, id } = job.request
    const isWhole = kind === 'closeup' || kind === 'scene'
    const scope = createDisposeScope()
    scopes.add(scope)
    const colliders: Collider[] = []
    const solids: Extra = (payload, pieces) => buildSolids(engine, payload, pieces, scope, colliders)
    try {
      const model = await assets.load(job, scope, isWhole ? solids : undefined)
      // With a space, which no node name has: a track would otherwise take the root for a node named like the zone.
      model.root.name = `${kind} ${id}`
      if (!isWhole) freeze(model.root)
      const closeup = isWhole ? await asCloseup(job, model, colliders) : null
      return {
        attach() {
          stage.show(kind, id, model)
          closeup?.attach()
        },
        detach() {
          stage.hide(kind, id)
          closeup?.detach()
        },
        release: () => stage.retire(kind, id, model, () => free(scope)),
      }
    } catch (error) {
      free(scope)
      throw error
    }
  }

  function keepLightPool(counts: LightCounts | undefined): void {
    if (!counts || counts === lights?.counts) return
    const same = JSON.stringify(counts) === JSON.stringify(lights?.counts)
    if (!same) lights?.pool.root.removeFromParent()
    lights = { counts, pool: same && lights ? lights.pool : createLightPool(counts) }
    stage.root.add(lights.pool.root)
  }

  return {
    load,
    get settled() {
      return scheduler.idle && stage.still && !assets.sharpening && lights?.pool.still !== false
    },
    of: (zone) => attached.get(zone)?.content,
    isSolid: (zone) => attached.get(zone)?.solid === true,
    shown: stage.shown,
    afterPhysicsStep() {
      for (const zone of attached.values()) zone.solid = !isSuspended
    },
    received: assets.received,
    suspend(suspended) {
      if (suspended) stage.root.removeFromParent()
      else scene.add(stage.root)
      for (const zone of attached.values()) {
        enableSolids(engine, zone.colliders, !suspended)
        zone.solid = false
      }
      isSuspended = suspended
    },
    frame(seconds, { observers, range, waiting, hidden }) {
      clock += seconds
      keepLightPool(manifest()?.lights)
      stage.update(hidden ? Infinity : seconds, [camera().getWorldPosition(eye).toArray(), ...observers], range)
      for (const model of stage.closeups()) mixers.get(model)?.update(seconds)
      lights?.pool.update(seconds, stage.closeups(), eye)
      decoders.meter(waiting)
      scheduler.hurry = waiting
      scheduler.frame(seconds, attachedThisFrame || gl.isContextLost())
      attachedThisFrame = false
    },
    dispose() {
      renderer.domElement.removeEventListener('webglcontextlost', gpu.forget)
      stage.dispose()
      for (const scope of scopes) free(scope)
      scheduler.dispose()
      decoders.dispose()
    },
  }
}
