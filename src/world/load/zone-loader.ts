import type { Intersection, Object3D } from 'three'
import type { WarmUp } from '../../render/warm-up.ts'
import type { ModelHandle } from '../../streaming/handles.ts'
import type { LodFader } from '../../streaming/view/lod-fader.ts'
import type { LoadedAsset } from '../../streaming/zones/life-cycle.ts'
import { withScope } from '../../tasks/dispose-scope.ts'
import type { Task } from '../../tasks/scheduler.ts'
import { type ExportedObject, exportedObjectOf } from '../objects/exported-objects.ts'
import { isPending, LatePhysics } from '../physics/late-physics.ts'
import type { Physics } from '../physics/physics.ts'
import type { PluginRunner } from '../plugins/plugin-runner.ts'
import { loadedZoneOf } from '../zones/zone-content.ts'
import type { BuiltZone } from './built-zone.ts'
import { colliderShapesOf } from './collider-shapes.ts'
import type { Load } from './load.ts'
import type { BuiltModel, ModelLoader } from './model-loader.ts'

export interface ZoneLoaderOptions {
  models: ModelLoader
  warmUp: WarmUp
  fader: LodFader
  plugins: PluginRunner
  physics: Physics | null
}

/** Loads what has its own materials and objects: a close-up, a visual-only copy, a backdrop or a mode's scene. */
export class ZoneLoader {
  /** All but visual-only copies can be attached. By id. */
  readonly attached = new Map<string, BuiltZone>()
  /** The zones that are warm, by their roots, the newest last. */
  readonly #warm = new Map<Object3D, { zone: BuiltZone; load: Load }>()
  readonly #options: ZoneLoaderOptions
  #hasAttached = false
  #isSuspended = false

  constructor(options: ZoneLoaderOptions) {
    this.#options = options
  }

  readonly load = async (load: Load): Promise<LoadedAsset> => {
    const { models, fader, plugins, physics } = this.#options
    const { kind, id } = load.request
    const zone = await withScope(async (scratch) => {
      const built = await models.build(
        load,
        { zone: id, level: 'closeup' },
        scratch,
        physics !== null && kind !== 'visualOnly',
      )
      const prepared = await load.run(this.#prepare(load, built))
      await models.warm(load, built, prepared.objects.variants)
      return prepared
    })
    const handle = models.handleOf(load, zone.model, (isShown) => plugins.setShown(zone, isShown))
    load.signal.throwIfAborted()
    this.#warm.set(zone.object, { zone, load })
    load.signal.addEventListener('abort', () => this.#warm.delete(zone.object))
    fader.offer(kind, id, handle)
    if (physics instanceof LatePhysics) await this.#catchUp(load, physics, zone, handle)
    return this.#assetOf(load, zone, handle)
  }

  /** The newest close-up of a zone that is warm, attached or not. */
  warmCloseupOf(id: string): BuiltZone | undefined {
    return [...this.#warm.values()].findLast(({ zone, load }) => zone.id === id && load.request.kind === 'closeup')
      ?.zone
  }

  objectAt(hit: Intersection): ExportedObject | null {
    let root: Object3D | null = hit.object
    while (root && !this.#warm.has(root)) root = root.parent
    const zone = root && this.#warm.get(root)?.zone
    return zone ? exportedObjectOf(zone, zone.objects.objectOf(hit)) : null
  }

  /** Whether a zone has been attached since the last call. */
  takeHasAttached(): boolean {
    const hasAttached = this.#hasAttached
    this.#hasAttached = false
    return hasAttached
  }

  /** Has the plugins detach every attached zone, or attach it again. */
  setSuspended(isSuspended: boolean): void {
    if (isSuspended === this.#isSuspended) return
    this.#isSuspended = isSuspended
    const { plugins } = this.#options
    for (const zone of this.attached.values()) {
      if (isSuspended) plugins.detach(zone)
      else plugins.attach(zone)
    }
  }

  *#prepare(load: Load, { model, files }: BuiltModel): Task<BuiltZone> {
    const { models, warmUp, plugins } = this.#options
    const { kind, id } = load.request
    const colliderShapes = files.colliders ? colliderShapesOf(files.colliders, files.sharedGeometries) : []
    const objects = yield* models.objectsOf(load, model)
    const zone: BuiltZone = { ...loadedZoneOf(id, model, objects), model, objects, colliderShapes }
    yield* warmUp.linkAhead(model.root)
    if (kind !== 'visualOnly') {
      load.beforeFree = () => plugins.release(zone)
      yield* plugins.prepare(zone)
    }
    zone.colliderShapes = []
    return zone
  }

  /** Builds the colliders that had to wait for physics, and draws the zone meanwhile if it is occupied. */
  async #catchUp(load: Load, physics: LatePhysics, zone: BuiltZone, handle: ModelHandle): Promise<void> {
    const { fader } = this.#options
    const { kind, id, target } = load.request
    if (isPending(physics) && target === 'attached') fader.show(kind, id, handle)
    try {
      await load.run(physics.catchUp(zone)).finally(() => fader.hide(kind, id, handle))
    } catch (error) {
      load.isReleased = true
      await new Promise<void>((resume) => fader.whenFadedOut(kind, id, handle, resume))
      throw error
    }
  }

  #assetOf(load: Load, zone: BuiltZone, handle: ModelHandle): LoadedAsset {
    const { fader, plugins } = this.#options
    const { kind, id } = load.request
    return {
      attach: () => {
        fader.show(kind, id, handle)
        this.attached.set(id, zone)
        this.#hasAttached = true
        plugins.attach(zone)
      },
      detach: () => {
        fader.hide(kind, id, handle)
        this.attached.delete(id)
        if (!this.#isSuspended) plugins.detach(zone)
      },
      release() {
        load.isReleased = true
        fader.whenFadedOut(kind, id, handle, load.free)
      },
    }
  }
}
