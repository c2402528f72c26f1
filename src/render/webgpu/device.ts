// three's WebGPURenderer stops for good when its device is lost. Here it is given another, and stays the same object, so
// that the app goes on drawing with it.
import type { WebGPURenderer } from 'three/webgpu'
import { backOff, LASTING_FAILURES } from '../../tasks/retry.ts'
import { wrapMethod } from '../../tasks/wrap-method.ts'
import type { BackendOptions } from '../backend.ts'
import type { GraphicsApi } from './graphics-api.ts'
import { insidesOf } from './insides.ts'
import { createWebGlApi } from './webgl-api.ts'
import { createWebGpuApi } from './webgpu-api.ts'

/** By renderer, since several worlds may share one. */
const restarts = new WeakMap<WebGPURenderer, Promise<void>>()

function apiOf(renderer: WebGPURenderer): GraphicsApi {
  const { backend } = insidesOf(renderer)
  return 'gl' in backend ? createWebGlApi(backend) : createWebGpuApi(backend)
}

async function startAgain(renderer: WebGPURenderer): Promise<void> {
  const insides = insidesOf(renderer)
  const { backend, _animation: animation, _nodes: nodes } = insides
  insides.backend = new backend.constructor({ ...backend.parameters, canvas: renderer.domElement }) as typeof backend
  // A canvas keeps its kind of context.
  insides._getFallback = null
  insides._initPromise = null
  await renderer.init()
  // The app's loop and the time of its shaders go on.
  insides._nodes.nodeFrame = nodes.nodeFrame
  insides._animation = Object.assign(animation, { nodes: insides._nodes })
  insides._isDeviceLost = false
}

async function restart(renderer: WebGPURenderer, api: GraphicsApi): Promise<void> {
  const insides = insidesOf(renderer)
  // Nothing is drawn while it is set.
  insides._isDeviceLost = true
  // They listen on all that they have drawn.
  for (const manager of [insides._objects, insides._geometries, insides._attributes, insides._textures])
    manager.dispose()
  await api.restorable
  for (let failures = 1; insides._isDeviceLost; failures++) {
    await startAgain(renderer).catch(async (error: unknown) => {
      if (failures === LASTING_FAILURES) reportError(error)
      await new Promise((resolve) => setTimeout(resolve, backOff(failures) * 1000))
    })
  }
  restarts.delete(renderer)
}

/** The renderer's device, or the one that has taken its place. */
export class RendererDevice {
  api: GraphicsApi
  isLost = false
  losses = 0
  readonly #options: BackendOptions<WebGPURenderer>
  readonly #unwrap: () => void
  #isDisposed = false

  constructor(options: BackendOptions<WebGPURenderer>) {
    this.#options = options
    this.api = this.#open()
    // A renderer that is disposed of destroys its device.
    this.#unwrap = wrapMethod(options.renderer, 'dispose', (earlier) => {
      this.#isDisposed = true
      return earlier()
    })
  }

  dispose(): void {
    this.#isDisposed = true
    this.#unwrap()
    // Another world may be waiting for the restart.
    if (!this.isLost) this.api.dispose()
  }

  #open(): GraphicsApi {
    const api = apiOf(this.#options.renderer)
    void api.lost.then(() => this.#recover())
    return api
  }

  async #recover(): Promise<void> {
    if (this.#isDisposed) return
    const { renderer, onLost, onRestored } = this.#options
    this.isLost = true
    this.losses++
    onLost()
    // A device that the app has made is the app's to replace.
    if (insidesOf(renderer).backend.parameters.device) return
    if (!restarts.has(renderer)) restarts.set(renderer, restart(renderer, this.api))
    await restarts.get(renderer)
    this.api.dispose()
    if (this.#isDisposed) return
    this.api = this.#open()
    this.isLost = false
    onRestored()
  }
}

/** Resolves once the renderer has a device. */
export async function whenStarted(renderer: WebGPURenderer): Promise<void> {
  await (restarts.get(renderer) ?? renderer.init())
}
