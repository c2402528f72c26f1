// A world's shader variants are a model with one triangle for each way in which anything in it is drawn. They give its kinds
// of material. They are warmed once, and then keep every program alive, so that no zone needs a new one.
import type { Mesh } from 'three'
import type { ModelPayload } from '../../decode/payload.ts'
import type { BakedMaterial } from '../../format/extras.ts'
import type { MaterialKinds, MaterialRecipe } from '../../render/backend.ts'
import type { KeepWarm } from '../../render/keep-warm.ts'
import type { LateBackend } from '../../render/late-backend.ts'
import { buildModel } from '../../render/model/build-model.ts'
import { ModelMaterials } from '../../render/model/materials.ts'
import { addStandInVariants } from '../../render/model/stand-ins.ts'
import { createWhiteMap } from '../../render/textures/white-map.ts'
import type { WarmUp } from '../../render/warm-up.ts'
import { createDisposeScope, type DisposeScope, disposeNow, withScope } from '../../tasks/dispose-scope.ts'
import type { Scheduler, Task } from '../../tasks/scheduler.ts'
import { createSharedFiles } from '../../tasks/shared-resources.ts'
import type { PluginRunner } from '../plugins/plugin-runner.ts'
import type { DecodeWorkers } from './decode-workers.ts'

export interface KindsLoaderOptions {
  backend: LateBackend
  workers: Pick<DecodeWorkers, 'model'>
  scheduler: Scheduler
  warmUp: WarmUp
  keepWarm: KeepWarm
  plugins: Pick<PluginRunner, 'materialHooks' | 'standIns'>
  /** The file of the shader variants. Formats 1 and 2 have none. */
  file(): string | undefined
  /** The first picture needs only its own programs, and comes before the others. */
  isFirstPictureDue(): boolean
}

interface ShaderVariants {
  kinds: MaterialKinds
  meshes: Mesh[]
  scope: DisposeScope
}

type MaterialHook = MaterialRecipe['hooks'][number]

/** A hook that throws here also throws for the zone that has the material, whose load reports it. */
function withoutErrors(hook: MaterialHook): MaterialHook {
  return (material) => {
    try {
      return hook(material)
    } catch {
      return undefined
    }
  }
}

export class KindsLoader {
  readonly #options: KindsLoaderOptions
  readonly #files = createSharedFiles<ShaderVariants>(({ scope }) => disposeNow(scope))
  /** Holds the newest shader variants, also while no zone does. */
  #held: { file: string; scope: DisposeScope } | null = null

  constructor(options: KindsLoaderOptions) {
    this.#options = options
  }

  /** The kinds of the world as it is baked now, until `scope` ends. */
  async take(scope: DisposeScope): Promise<MaterialKinds> {
    const file = this.#options.file() ?? ''
    const takeInto = (holder: DisposeScope): Promise<ShaderVariants> =>
      this.#files.take(file, holder, (signal) => this.#load(file, signal))
    const { kinds } = await takeInto(scope)
    if (file === this.#held?.file || file !== (this.#options.file() ?? '') || !this.#files.isLoaded(file)) return kinds
    this.dispose()
    this.#held = { file, scope: createDisposeScope() }
    void takeInto(this.#held.scope)
    return kinds
  }

  /** Fetches them beside the index. If that fails, the first zone tries again, and reports it. */
  prefetch(): void {
    withScope((scope) => this.take(scope)).catch(() => {})
  }

  dispose(): void {
    if (this.#held) disposeNow(this.#held.scope)
    this.#held = null
  }

  async #load(file: string, signal: AbortSignal): Promise<ShaderVariants> {
    const { backend, workers, scheduler, keepWarm } = this.#options
    const kinds = backend.createKinds()
    const scope = createDisposeScope()
    try {
      if (file) await scheduler.run(this.#build(await workers.model(file, signal), kinds, scope), { signal })
    } catch (error) {
      disposeNow(scope)
      throw error
    }
    const variants = { kinds, meshes: kinds.close(), scope }
    keepWarm.add(Number.NaN, () => this.#warm(variants), signal)
    return variants
  }

  *#build(payload: ModelPayload, kinds: MaterialKinds, scope: DisposeScope): Task {
    const { backend, plugins } = this.#options
    const hooksFor = ({ variantOf }: BakedMaterial): MaterialRecipe['hooks'] =>
      variantOf ? plugins.materialHooks(variantOf).map(withoutErrors) : []
    const materials = new ModelMaterials({ backend, kinds, hooksFor, scope, createMap: createWhiteMap })
    const model = yield* buildModel(payload, new Map(), materials, scope)
    scope.add(backend.forgetLostContexts(model.root))
    addStandInVariants(model, plugins.standIns(), materials)
  }

  *#warm({ meshes, scope }: ShaderVariants): Task {
    const { warmUp, isFirstPictureDue } = this.#options
    yield { until: () => !isFirstPictureDue() }
    yield* warmUp.warmVariants(meshes, scope)
  }
}
