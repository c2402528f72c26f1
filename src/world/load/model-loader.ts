// The steps that every asset which is drawn goes through: download, build, warm.
import type { Mesh, Object3D } from 'three'
import { type ImageRef, unbatch } from '../../decode/payload.ts'
import type { MaterialUse } from '../../format/extras.ts'
import type { Box } from '../../format/space.ts'
import type { MaterialKinds } from '../../render/backend.ts'
import type { ClusterStore } from '../../render/cluster-store.ts'
import type { KeepWarm } from '../../render/keep-warm.ts'
import type { LateBackend } from '../../render/late-backend.ts'
import { buildModel } from '../../render/model/build-model.ts'
import { ModelMaterials } from '../../render/model/materials.ts'
import { handleOf, type Model } from '../../render/model/model.ts'
import { ModelObjects } from '../../render/objects/model-objects.ts'
import type { TextureStore } from '../../render/textures/texture-store.ts'
import { findMeshes, type WarmUp } from '../../render/warm-up.ts'
import type { DetailStreamer } from '../../streaming/detail/detail-streamer.ts'
import type { ModelHandle } from '../../streaming/handles.ts'
import type { AssetKind } from '../../streaming/zones/plan.ts'
import type { DisposeScope } from '../../tasks/dispose-scope.ts'
import type { Task } from '../../tasks/scheduler.ts'
import { unlessAborted } from '../../tasks/unless-aborted.ts'
import type { PluginRunner } from '../plugins/plugin-runner.ts'
import { ClusterUse } from './cluster-use.ts'
import type { Downloads, ModelFiles } from './downloads.ts'
import { withSizes } from './format-1-images.ts'
import type { KindsLoader } from './kinds-loader.ts'
import type { Load } from './load.ts'

export interface ModelLoaderOptions {
  /** In the scene. A model is below it while it is shown. */
  root: Object3D
  backend: LateBackend
  downloads: Downloads
  kinds: KindsLoader
  warmUp: WarmUp
  keepWarm: KeepWarm
  textures: TextureStore
  clusters: ClusterStore
  detail: DetailStreamer
  plugins: Pick<PluginRunner, 'materialHooks'>
  frustumTest: Mesh['intersectsFrustum']
  boundsOf(zone: string): Box
}

export interface BuiltModel {
  model: Model
  materials: ModelMaterials
  files: ModelFiles
  /** By the file of the full size. */
  images: ReadonlyMap<string, ImageRef>
}

export class ModelLoader {
  /** The models that are in the scene, by their roots. */
  readonly shown = new Map<Object3D, AssetKind>()
  readonly #options: ModelLoaderOptions
  readonly #clusterUses = new WeakMap<Mesh, ClusterUse>()

  constructor(options: ModelLoaderOptions) {
    this.#options = options
  }

  /** `scratch` holds what is needed only until the model is warm: texels, and the colliders' arrays. */
  async build(load: Load, use: MaterialUse, scratch: DisposeScope, withColliders = false): Promise<BuiltModel> {
    const { downloads, kinds: kindsLoader, textures, boundsOf } = this.#options
    const { scope, signal } = load
    const { id, asset } = load.request
    const [files, kinds] = await Promise.all([
      downloads.fetchModel(asset, { scope, colliderScope: withColliders ? scratch : null, signal }),
      unlessAborted(kindsLoader.take(scope), signal),
    ])
    const images = new Map([...files.images].map(([file, image]) => [file, withSizes(image, asset, boundsOf(id))]))
    await unlessAborted(Promise.all([...images.values()].map((image) => textures.prefetch(image, scratch))), signal)
    load.beginWarming()
    return { ...(await load.run(this.#build(load, use, files, kinds))), files, images }
  }

  /** Call before the model is warmed, and before an app has any of its objects. */
  objectsOf({ scope }: Load, model: Model): Task<ModelObjects> {
    const { backend, detail } = this.#options
    return ModelObjects.create({
      ...{ model, backend, scope },
      reserveNow: (bytes, until) => detail.reserveNow(bytes, until),
      onMoved: (mesh, bounds) => this.#clusterUses.get(mesh)?.extendTo(bounds),
    })
  }

  /** `variants` are meshes that show how the model may be drawn later. */
  async warm(load: Load, built: BuiltModel, variants: readonly Mesh[] = []): Promise<void> {
    const { backend, warmUp } = this.#options
    const version = backend.settingsVersion()
    const uploads = this.#uploadMaps(load, built)
    const links = load.run(warmUp.reserveAndLink(built.model.root, load.memoryScope))
    await unlessAborted(Promise.all([links, uploads]), load.signal)
    await load.run(this.#finishWarming(load, built, variants, version))
  }

  /** `onShown` hears when the model enters the scene, and when it leaves. */
  handleOf({ request }: Load, model: Model, onShown?: (isShown: boolean) => void): ModelHandle {
    return handleOf(model, this.#options.root, (isShown) => {
      if (isShown) this.shown.set(model.root, request.kind)
      else this.shown.delete(model.root)
      onShown?.(isShown)
    })
  }

  *#build(
    { scope, request }: Load,
    use: MaterialUse,
    files: ModelFiles,
    kinds: MaterialKinds,
  ): Task<Pick<BuiltModel, 'model' | 'materials'>> {
    const { backend, plugins, frustumTest } = this.#options
    const materials = new ModelMaterials({ backend, kinds, scope, hooksFor: () => plugins.materialHooks(use) })
    const model = yield* buildModel(files.payload, files.sharedGeometries, materials, scope)
    for (const mesh of yield* findMeshes(model.root)) mesh.intersectsFrustum = frustumTest
    // With a space, which no node's name has: a track would otherwise take the root for a node named like the zone.
    model.root.name = `${request.kind === 'modeScene' ? 'scene' : request.kind} ${request.id}`
    return { model, materials }
  }

  #uploadMaps(load: Load, { materials, images }: BuiltModel): Promise<unknown> {
    const { textures, detail } = this.#options
    const uploads = [...materials.maps].map(async ([map, file]) => {
      const image = images.get(file) as ImageRef
      const handle = await textures.take(map, image, load.scope, load.priority)
      if (handle && image.streamed) detail.use(handle, load.request.id, image.streamed.patches, load.scope)
    })
    return Promise.all(uploads)
  }

  /** `version` is that of the renderer's settings for which its programs were linked. */
  *#finishWarming(load: Load, { model, files }: BuiltModel, variants: readonly Mesh[], version: number): Task {
    const { warmUp, keepWarm, clusters, detail } = this.#options
    const { scope, memoryScope, signal } = load
    const { id, asset } = load.request
    yield* warmUp.drawUnseen(model.root, scope)
    yield* warmUp.reserve(variants, memoryScope)
    yield* warmUp.warmInPlace(variants, scope)
    function* warmAgain(): Task {
      yield* warmUp.warmInPlace([...(yield* findMeshes(model.root)), ...variants], scope)
    }
    keepWarm.add(version, warmAgain, signal)
    for (const [i, cluster] of [...unbatch(files.payload.clusters)].entries()) {
      const handle = clusters.take(`${asset.file} ${i}`, cluster, model.clusters[i], scope)
      const use = new ClusterUse(detail, { cluster: handle, zone: id, patches: cluster.patches }, scope)
      for (const { mesh } of model.clusters[i]) this.#clusterUses.set(mesh, use)
      yield
    }
  }
}
