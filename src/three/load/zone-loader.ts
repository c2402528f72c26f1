import { AnimationMixer, type Intersection, type Object3D, type Texture } from 'three'
import type { LoadedAsset, Loader, LoadJob } from '../../streaming/life-cycle.ts'
import { type AssetKind, TIER } from '../../streaming/plan.ts'
import type { Retrier } from '../../streaming/retry.ts'
import { describeHit, type ExportedObject } from '../exported-objects.ts'
import type { LodFader } from '../lod-fader.ts'
import type { LoadedZone, MaterialUse } from '../plugin.ts'
import type { PluginRunner } from '../plugin-runner.ts'
import type { Gpu } from '../webgl/gpu.ts'
import { freezeMatrices } from '../webgl/objects.ts'
import { buildModel, type Model } from './build-model.ts'
import { type ColliderShape, colliderShapesOf } from './collider-shapes.ts'
import { createDisposeScope, type DisposeScope } from './dispose-scope.ts'
import { type Downloads, type Images, type ModelFiles, rejectOnAbort } from './downloads.ts'
import { createMaterialFactory } from './materials.ts'
import type { Scheduler, Task } from './scheduler.ts'
import { createTextureUploader, type SharedImage } from './textures.ts'
import { createWarmUp } from './warm-up.ts'

/** A zone as Seamwalk's own plugins see it. */
export interface BuiltZone extends LoadedZone {
  readonly model: Model
  /** They can be read once, in `prepare`. A world with no physics has none. */
  readonly colliderShapes: Iterable<ColliderShape>
}

/** Takes an asset from its files to objects that are ready to draw, and takes it apart again. */
export interface ZoneLoader {
  readonly load: Loader
  /** The close-ups, and the mode's scene, by id. */
  readonly attached: ReadonlyMap<string, BuiltZone>
  /** Previews are still being replaced by their full images. */
  readonly isUpgrading: boolean
  /** Whether a zone has been attached since the last call. */
  takeHasAttached(): boolean
  objectAt(intersection: Intersection): ExportedObject | null
  /** Has the plugins detach every attached zone, or attach it again. */
  setSuspended(isSuspended: boolean): void
  dispose(): void
}

export interface ZoneLoaderOptions {
  gpu: Gpu
  scheduler: Scheduler
  downloads: Downloads
  fader: LodFader
  plugins: PluginRunner
  retrier: Retrier
  /** Hears of full images that do not come. Their zone is in use meanwhile, so its load has not failed. */
  onFailure(zone: string, error: Error, failures: number): void
}

/** One load, from its start until it is freed. */
interface Load {
  job: LoadJob
  scope: DisposeScope
  /** Aborts when it is freed. */
  lifetime: AbortController
  /** Set on a close-up or a mode's scene, once plugins have been told of it. */
  zone?: BuiltZone
}

/** Each texture, with the file of its image. */
type TextureFiles = ReadonlyMap<Texture, string>

const LEVELS: Record<AssetKind, MaterialUse['level']> = {
  closeup: 'closeup',
  modeScene: 'closeup',
  blockout: 'blockout',
  sky: 'skybox',
}

export function createZoneLoader(options: ZoneLoaderOptions): ZoneLoader {
  const { gpu, scheduler, downloads, fader, plugins, retrier, onFailure } = options
  const uploadTexture = createTextureUploader(gpu)
  const warmUp = createWarmUp(gpu, scheduler)
  const loads = new Set<Load>()
  const attached = new Map<string, BuiltZone>()
  let upgrades = 0
  let hasAttached = false
  let isSuspended = false
  fader.root.add(warmUp.root)

  /** Download, build, warm; then upgrade the textures, unless the player is there before they have come. */
  async function loadAsset(job: LoadJob): Promise<LoadedAsset> {
    const load: Load = { job, scope: createDisposeScope(), lifetime: new AbortController() }
    loads.add(load)
    try {
      const { signal } = job
      const files = await downloads.fetchModel(job.request.asset, load.scope, signal)
      Promise.race([files.fullImages, job.urgent]).then(job.warming, () => {})
      const priority = (): number => job.request.priority
      const { model, previews } = await scheduler.run(buildAndWarm(load, files), { signal, priority })
      if (previews.size > 0) {
        const upgraded = upgradeTextures(load, previews)
        await Promise.race([files.fullImages.then(() => upgraded), job.urgent, rejectOnAbort(signal)])
      }
      return assetOf(load, model)
    } catch (error) {
      free(load)
      throw error
    }
  }

  /** All this is done with previews while the large images come, so that a player who gets there first waits for nothing. */
  function* buildAndWarm(load: Load, files: ModelFiles): Task<{ model: Model; previews: TextureFiles }> {
    const { scope } = load
    const { kind, id } = load.job.request
    const use: MaterialUse = { zone: kind === 'sky' ? null : id, level: LEVELS[kind] }
    const materials = createMaterialFactory({ images: files.images, plugins: plugins.all, use, scope })
    const model = yield* buildModel(files.payload, files.pieces, materials, scope)
    // With a space, which no node's name has: a track would otherwise take the root for a node named like the zone.
    model.root.name = `${kind === 'modeScene' ? 'scene' : kind} ${id}`
    if (use.level === 'closeup') {
      const colliderShapes = files.colliders ? colliderShapesOf(files.colliders, files.pieces) : []
      const mixer = new AnimationMixer(model.root)
      load.zone = { id, object: model.root, animations: model.clips, mixer, model, colliderShapes }
      yield* plugins.prepare(load.zone)
    } else {
      freezeMatrices(model.root)
    }
    yield* uploadTextures(materials.textures, files.images, scope)
    yield* warmUp.warm(model.root, scope)
    const previews = [...materials.textures].filter(([, file]) => files.images.get(file)?.key !== file)
    return { model, previews: new Map(previews) }
  }

  function* uploadTextures(textures: TextureFiles, images: Images, scope: DisposeScope): Task {
    for (const [texture, file] of textures) {
      yield* uploadTexture(texture, images.get(file) as SharedImage, scope)
      yield
    }
  }

  /** Replaces previews by their full images. It tries until it works, since the zone may be in use meanwhile. */
  function upgradeTextures({ job, scope, lifetime }: Load, previews: TextureFiles): Promise<void> {
    const { signal } = lifetime
    const priority = (): number => Math.max(TIER.textureUpgrade, job.request.priority)
    async function attempt(): Promise<void> {
      upgrades++
      try {
        signal.throwIfAborted()
        const images = await downloads.fetchFullImages([...previews.values()], scope)
        await scheduler.run(uploadTextures(previews, images, scope), { signal, priority })
      } catch (error) {
        if (!signal.aborted) throw error
      } finally {
        upgrades--
      }
    }
    return retrier.persist(attempt, (error, failures) => onFailure(job.request.id, error, failures))
  }

  /** What the life cycle is given. */
  function assetOf(load: Load, model: Model): LoadedAsset {
    const { kind, id } = load.job.request
    const { zone } = load
    return {
      attach() {
        fader.show(kind, id, model)
        if (!zone) return
        attached.set(id, zone)
        hasAttached = true
        plugins.attach(zone)
      },
      detach() {
        fader.hide(kind, id)
        if (!zone) return
        attached.delete(id)
        if (!isSuspended) plugins.detach(zone)
      },
      release: () => fader.whenFadedOut(kind, id, model, () => free(load)),
    }
  }

  function* release({ zone, scope }: Load): Task {
    if (zone) yield* plugins.release(zone)
    yield* scope.dispose()
  }

  function free(load: Load): void {
    if (!loads.delete(load)) return
    load.lifetime.abort()
    void scheduler.run(release(load))
  }

  function objectAt(hit: Intersection): ExportedObject | null {
    let root: Object3D | null = hit.object
    while (root && root.parent !== fader.root) root = root.parent
    const zone = [...loads].find((load) => load.zone?.object === root)?.zone
    const description = zone && describeHit(zone.model, hit)
    return zone && description ? { zone: zone.id, ...description } : null
  }

  return {
    load: loadAsset,
    attached,
    get isUpgrading() {
      return upgrades > 0
    },
    takeHasAttached() {
      const result = hasAttached
      hasAttached = false
      return result
    },
    objectAt,
    setSuspended(wanted) {
      if (wanted === isSuspended) return
      isSuspended = wanted
      for (const zone of attached.values()) {
        if (isSuspended) plugins.detach(zone)
        else plugins.attach(zone)
      }
    },
    dispose() {
      for (const load of loads) free(load)
    },
  }
}
