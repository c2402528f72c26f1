import { InstancedMesh, type Material, type Mesh, type Object3D, Texture } from 'three'
import { type Vec3, ZERO } from '../format/space.ts'
import type { Backend, BackendOptions, SkyColours } from './backend.ts'
import { createEnvironment } from './environment.ts'
import { FencedQueue } from './gpu-queue.ts'
import { loadBackend } from './load-backend.ts'

const mapsOf = (material: Material): Texture[] => Object.values(material).filter((value) => value instanceof Texture)

/**
 * three listens on each geometry and texture once for every context that has drawn it, and so keeps a lost one's programs
 * alive for as long as that lives. Disposing of it ends that, and it is uploaded again when it is next drawn.
 */
function forgetContext(root: Object3D): void {
  root.traverse((object) => {
    const { geometry, material = [] } = object as Partial<Mesh>
    geometry?.dispose()
    for (const each of [material].flat()) for (const map of mapsOf(each)) map.dispose()
    if (object instanceof InstancedMesh) object.dispatchEvent({ type: 'dispose' })
  })
}

/** A world's back end, which may still be downloading. Nothing is built or drawn before `load` has resolved. */
export class LateBackend implements Omit<Backend, 'createFence' | 'createSkyMaterial' | 'supportsXr'> {
  readonly environment = createEnvironment()
  readonly queue = new FencedQueue(() => this.#backend.createFence())
  readonly #options: BackendOptions
  readonly #roots = new Set<Object3D>()
  readonly #waiters: (() => void)[] = []
  #loading: Promise<void> | null = null
  #loaded: Backend | null = null
  #origin: Vec3 = ZERO
  #isDisposed = false

  constructor(options: Omit<BackendOptions, 'environment' | 'onLost'>) {
    this.#options = { ...options, environment: this.environment, onLost: () => this.#onLost() }
    // The world's manifest waits for it, and reports a failure.
    this.load().catch(() => {})
  }

  /** After a failure, the next call tries again. */
  load(): Promise<void> {
    this.#loading ??= loadBackend(this.#options).then(
      (backend) => this.#onLoaded(backend),
      (error: unknown) => {
        this.#loading = null
        throw error
      },
    )
    return this.#loading
  }

  /** `createSkyMaterial`, for those who ask before the back end has come. */
  readonly loadSkyMaterial = async (colours: SkyColours): Promise<Material> =>
    (await this.#whenLoaded()).createSkyMaterial(colours)

  readonly supportsXr = async (): Promise<boolean> => (await this.#whenLoaded()).supportsXr

  /** Has all below `root` let go of a context when that is lost, until the returned function is called. */
  forgetLostContexts(root: Object3D): () => void {
    this.#roots.add(root)
    return () => {
      this.#roots.delete(root)
    }
  }

  get isLost(): boolean {
    return this.#loaded?.isLost ?? false
  }

  get maxTextureSize(): number {
    return this.#backend.maxTextureSize
  }

  readonly origin = (): Vec3 => this.#origin

  setOrigin(origin: Vec3): void {
    this.#origin = origin
    this.#loaded?.setOrigin(origin)
  }

  readonly update = (): void => this.#loaded?.update()
  readonly counts: Backend['counts'] = () => this.#loaded?.counts() ?? { geometries: 0, textures: 0, programs: 0 }
  readonly settingsVersion = (): number => this.#loaded?.settingsVersion() ?? 0
  readonly compressedFormats: Backend['compressedFormats'] = () => this.#backend.compressedFormats()
  readonly createTexture: Backend['createTexture'] = (layout) => this.#backend.createTexture(layout)
  readonly createMap: Backend['createMap'] = () => this.#backend.createMap()
  readonly createMaterial: Backend['createMaterial'] = (...args) => this.#backend.createMaterial(...args)
  readonly deriveMaterial: Backend['deriveMaterial'] = (material) => this.#backend.deriveMaterial(material)
  readonly deriveColoured: Backend['deriveColoured'] = (...args) => this.#backend.deriveColoured(...args)
  readonly createKinds: Backend['createKinds'] = () => this.#backend.createKinds()
  readonly compile: Backend['compile'] = (mesh) => this.#backend.compile(mesh)
  readonly drawUnseen: Backend['drawUnseen'] = (mesh) => this.#backend.drawUnseen(mesh)

  dispose(): void {
    this.#isDisposed = true
    this.queue.dispose()
    this.#loaded?.dispose()
  }

  get #backend(): Backend {
    if (!this.#loaded) throw new Error('The back end was used before a world had opened.')
    return this.#loaded
  }

  async #whenLoaded(): Promise<Backend> {
    if (!this.#loaded) await new Promise<void>((resolve) => this.#waiters.push(resolve))
    return this.#backend
  }

  #onLost(): void {
    this.queue.forget()
    this.#roots.forEach(forgetContext)
  }

  #onLoaded(backend: Backend): void {
    if (this.#isDisposed) {
      backend.dispose()
      return
    }
    this.#loaded = backend
    backend.setOrigin(this.#origin)
    for (const resolve of this.#waiters.splice(0)) resolve()
  }
}
