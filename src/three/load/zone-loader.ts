import { AnimationMixer, type Intersection, type Object3D } from 'three'
import { type ImageRef, unbatch } from '../../decode/payload.ts'
import type { Box, Vec3 } from '../../format/space.ts'
import type { LoadedAsset, Loader, LoadJob } from '../../streaming/life-cycle.ts'
import type { AssetKind } from '../../streaming/plan.ts'
import type { ClusterStore } from '../detail/cluster-store.ts'
import type { DetailStreamer } from '../detail/detail-streamer.ts'
import { withSizes } from '../detail/format-1-images.ts'
import type { TextureStore } from '../detail/texture-store.ts'
import type { LodFader } from '../lod-fader.ts'
import { type ExportedObject, exportedObjectOf } from '../objects/exported-objects.ts'
import { createModelObjects, type ModelObjects } from '../objects/model-objects.ts'
import type { Physics, SolidZone } from '../physics.ts'
import type { LoadedZone, MaterialUse } from '../plugin.ts'
import type { PluginRunner } from '../plugin-runner.ts'
import { freezeMatrices } from '../webgl/objects.ts'
import { buildModel, type Model } from './build-model.ts'
import { colliderShapesOf } from './collider-shapes.ts'
import { createDisposeScope, type DisposeScope, withScope } from './dispose-scope.ts'
import { type Downloads, type ModelFiles, unlessAborted } from './downloads.ts'
import { createMaterialFactory, type MaterialFactory } from './materials.ts'
import { nextSlice, type Scheduler, type Task } from './scheduler.ts'
import { applyStandIns } from './stand-ins.ts'
import type { WarmUp } from './warm-up.ts'

/** A zone's close-up or its likeness, as Seamwalk's own plugins see it. */
export interface BuiltZone extends LoadedZone, SolidZone {
  readonly model: Model
  readonly objects: ModelObjects
}

/** Takes an asset from its files to objects that are ready to draw, and takes it apart again. */
export interface ZoneLoader {
  readonly load: Loader
  /** The close-ups, the backdrops and the mode's scene, by id. */
  readonly attached: ReadonlyMap<string, BuiltZone>
  /** The newest close-up of a zone that is warm, attached or not. */
  warmCloseupOf(zone: string): BuiltZone | undefined
  /** The roots of the models that are in the scene. */
  drawnModels(): { kind: AssetKind; root: Object3D }[]
  /** Some asset has been released, and its memory is still to come back. */
  readonly isReleasing: boolean
  /** Whether a zone has been attached since the last call. */
  takeHasAttached(): boolean
  objectAt(intersection: Intersection): ExportedObject | null
  /** Whether queries see the colliders that a zone has for observers that want nothing else. */
  hasBareColliders(zone: string): boolean
  /** Warms again each model that was warmed while the renderer had other `settings`. */
  keepWarm(): void
  /** Has the plugins detach every attached zone, or attach it again. */
  setSuspended(isSuspended: boolean): void
  dispose(): void
}

export interface ZoneLoaderOptions {
  scheduler: Scheduler
  downloads: Downloads
  warmUp: WarmUp
  textures: TextureStore
  clusters: ClusterStore
  detail: DetailStreamer
  fader: LodFader
  plugins: PluginRunner
  physics: Physics | null
  /** Changes whenever the same materials need other programs. */
  settings(): string
  origin(): Vec3
  boundsOf(zone: string): Box
}

/** One load, from its start until it is freed. */
interface Load {
  job: LoadJob
  scope: DisposeScope
  /** Counts its buffers. It ends after `scope` has freed them. */
  memoryScope: DisposeScope
  /** Aborts when it is freed, so that no step of a load that has failed goes on. */
  lifetime: AbortController
  /** Set on a model with its own materials. */
  zone?: BuiltZone
  /** Set on a zone's colliders alone. */
  bare?: SolidZone
  /** Set once it is warm, with the renderer's settings when that began. */
  warm?: { model: Model; settings: string }
}

const LEVELS: Record<AssetKind, MaterialUse['level']> = {
  closeup: 'closeup',
  likeness: 'closeup',
  download: 'closeup',
  colliders: 'closeup',
  modeScene: 'closeup',
  backdrop: 'closeup',
  blockout: 'blockout',
  group: 'blockout',
  sky: 'skybox',
}

/** Such an asset can be attached, so plugins prepare it, and it has colliders. */
const canAttach = ({ request: { kind } }: LoadJob): boolean => ['closeup', 'modeScene', 'backdrop'].includes(kind)

export function createZoneLoader(options: ZoneLoaderOptions): ZoneLoader {
  const { scheduler, downloads, warmUp, textures, clusters, detail, fader, plugins, physics, settings } = options
  const withColliders = physics !== null
  const loads = new Set<Load>()
  const releasing = new Set<Load>()
  const attached = new Map<string, BuiltZone>()
  const bare = new Map<string, SolidZone>()
  let hasAttached = false
  let isSuspended = false
  fader.root.add(warmUp.root)

  async function loadAsset(job: LoadJob): Promise<LoadedAsset> {
    const load: Load = {
      job,
      scope: createDisposeScope(),
      memoryScope: createDisposeScope(),
      lifetime: new AbortController(),
    }
    job.signal.addEventListener('abort', () => load.lifetime.abort())
    loads.add(load)
    try {
      if (!scheduler.isHurried) await scheduler.run(nextSlice(), { signal: job.signal })
      if (job.request.kind === 'colliders') return await withScope((scratch) => loadColliders(load, scratch))
      if (job.request.kind !== 'download') return assetOf(load, await withScope((scratch) => loadModel(load, scratch)))
      const { scope } = load
      await downloads.fetchModel(job.request.asset, {
        scope,
        colliderScope: withColliders ? scope : null,
        signal: job.signal,
      })
      return { attach() {}, detach() {}, release: () => free(load) }
    } catch (error) {
      free(load)
      throw error
    }
  }

  async function loadColliders(load: Load, scratch: DisposeScope): Promise<LoadedAsset> {
    const { id, asset, priority } = load.job.request
    const { signal } = load.lifetime
    const colliders = (physics as Physics).colliders
    const files = await downloads.fetchColliders(asset, scratch, signal)
    load.job.warming()
    const zone: SolidZone = { id, colliderShapes: colliderShapesOf(files.colliders, files.pieces) }
    load.bare = zone
    await scheduler.run(colliders.build(zone), { signal, priority: () => priority })
    zone.colliderShapes = []
    return {
      attach() {
        bare.set(id, zone)
        colliders.setEnabled(zone, !isSuspended)
      },
      detach() {
        bare.delete(id)
        colliders.setEnabled(zone, false)
      },
      release: () => free(load),
    }
  }

  /** Download, build, warm. `scratch` holds what is needed only meanwhile: texels, and the colliders' arrays. */
  async function loadModel(load: Load, scratch: DisposeScope): Promise<Model> {
    const { job, scope } = load
    const { signal } = load.lifetime
    const { id, asset } = job.request
    const priority = (): number => job.request.priority
    const files = await downloads.fetchModel(asset, {
      scope,
      colliderScope: withColliders && canAttach(job) ? scratch : null,
      signal,
    })
    const images = new Map(
      [...files.images].map(([file, image]) => [file, withSizes(image, asset, options.boundsOf(id))]),
    )
    await unlessAborted(Promise.all([...images.values()].map((image) => textures.prefetch(image, scratch))), signal)
    job.warming()

    const { model, materials } = await scheduler.run(build(load, files), { signal, priority })
    const uploads = [...materials.textures].map(async ([texture, file]) => {
      const image = images.get(file) as ImageRef
      const target = await textures.take(texture, image, scope, priority)
      if (target && image.streamed) detail.use(target, id, image.streamed.patches, scope)
    })
    const warming = scheduler.run(warm(load, model, files), { signal, priority })
    await unlessAborted(Promise.all([warming, ...uploads]), signal)
    return model
  }

  function* build(load: Load, files: ModelFiles): Task<{ model: Model; materials: MaterialFactory }> {
    const { scope } = load
    const { kind, id } = load.job.request
    const use: MaterialUse = { zone: kind === 'sky' || kind === 'group' ? null : id, level: LEVELS[kind] }
    const materials = createMaterialFactory({ plugins: plugins.all, use, scope, origin: options.origin })
    const model = yield* buildModel(files.payload, files.pieces, materials, scope)
    // With a space, which no node's name has: a track would otherwise take the root for a node named like the zone.
    model.root.name = `${kind === 'modeScene' ? 'scene' : kind} ${id}`
    if (use.level === 'blockout') yield* applyStandIns(model, plugins.all, materials, scope)
    if (use.level !== 'closeup') {
      freezeMatrices(model.root)
      return { model, materials }
    }
    const colliderShapes = files.colliders ? colliderShapesOf(files.colliders, files.pieces) : []
    const mixer = new AnimationMixer(model.root)
    const objects = yield* createModelObjects(model, scope)
    load.zone = { id, object: model.root, animations: model.clips, mixer, model, objects, colliderShapes }
    yield* warmUp.linkAhead(model)
    if (canAttach(load.job)) yield* plugins.prepare(load.zone)
    load.zone.colliderShapes = []
    return { model, materials }
  }

  function* warm(load: Load, model: Model, { payload }: ModelFiles): Task {
    const { id, asset } = load.job.request
    const settingsAtStart = settings()
    yield* warmUp.warm(model, load, load.zone?.objects.spares ?? [])
    load.warm = { model, settings: settingsAtStart }
    for (const [i, cluster] of [...unbatch(payload.clusters)].entries()) {
      const target = clusters.take(`${asset.file} ${i}`, cluster, model.clusters[i], load.scope)
      detail.use(target, id, cluster.patches, load.scope)
      yield
    }
  }

  /** What the life cycle is given. */
  function assetOf(load: Load, model: Model): LoadedAsset {
    const { kind, id } = load.job.request
    const { zone } = load
    if (zone) fader.offer(kind, id, model, (isDrawn) => plugins.setDrawn(zone, isDrawn))
    return {
      attach() {
        fader.show(kind, id, model)
        if (!zone) return
        attached.set(id, zone)
        hasAttached = true
        plugins.attach(zone)
      },
      detach() {
        fader.hide(kind, id, model)
        if (!zone) return
        attached.delete(id)
        if (!isSuspended) plugins.detach(zone)
      },
      release() {
        releasing.add(load)
        fader.whenFadedOut(kind, id, model, () => free(load))
      },
    }
  }

  function* release(load: Load): Task {
    if (load.zone && canAttach(load.job)) yield* plugins.release(load.zone)
    if (load.bare && physics) yield* physics.colliders.remove(load.bare)
    yield* load.scope.dispose()
    yield* load.memoryScope.dispose()
    releasing.delete(load)
  }

  function free(load: Load): void {
    if (!loads.delete(load)) return
    load.lifetime.abort()
    releasing.add(load)
    void scheduler.run(release(load))
  }

  function objectAt(hit: Intersection): ExportedObject | null {
    let root: Object3D | null = hit.object
    while (root && root.parent !== fader.root) root = root.parent
    const zone = [...loads].find((load) => load.zone?.object === root)?.zone
    return zone ? exportedObjectOf(zone, zone.objects.objectOf(hit)) : null
  }

  function keepWarm(): void {
    const current = settings()
    for (const { warm: warmed, zone, scope, lifetime } of loads) {
      if (!warmed || warmed.settings === current) continue
      warmed.settings = current
      const { signal } = lifetime
      scheduler
        .run(warmUp.warmAgain(warmed.model, scope, zone?.objects.spares ?? []), { signal })
        .catch((error: unknown) => {
          if (!signal.aborted) reportError(error)
        })
    }
  }

  return {
    load: loadAsset,
    attached,
    warmCloseupOf: (id) =>
      [...loads].findLast(({ job, warm }) => warm && job.request.kind === 'closeup' && job.request.id === id)?.zone,
    drawnModels: () =>
      [...loads].flatMap(({ job, warm }) =>
        warm?.model.root.parent === fader.root ? { kind: job.request.kind, root: warm.model.root } : [],
      ),
    get isReleasing() {
      return releasing.size > 0
    },
    takeHasAttached() {
      const result = hasAttached
      hasAttached = false
      return result
    },
    objectAt,
    hasBareColliders(id) {
      const zone = bare.get(id)
      return zone !== undefined && physics?.isSolid(zone) === true
    },
    keepWarm,
    setSuspended(wanted) {
      if (wanted === isSuspended) return
      isSuspended = wanted
      for (const zone of attached.values()) {
        if (isSuspended) plugins.detach(zone)
        else plugins.attach(zone)
      }
      for (const zone of bare.values()) physics?.colliders.setEnabled(zone, !isSuspended)
    },
    dispose() {
      for (const load of loads) free(load)
    },
  }
}
