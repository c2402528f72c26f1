// Every draw of every pass goes through `renderObject`. That is where one of Seamwalk's materials gives way to its proxy,
// and a mesh that is being warmed is kept out of the picture.
import type { Mesh } from 'three'
import type { WebGPURenderer } from 'three/webgpu'
import { wrapMethod } from '../../tasks/wrap-method.ts'
import type { BackendOptions } from '../backend.ts'
import { fadingGroupOf } from '../scene/fading-group.ts'
import { originalOf } from '../scene/objects.ts'
import { suspendHooks, UnseenMeshes } from '../scene/unseen.ts'
import type { RendererDevice } from './device.ts'
import { type DrawArguments, insidesOf } from './insides.ts'
import type { WebGpuMaterials } from './materials.ts'
import { isShadowPass, type PassRecorder } from './passes.ts'
import { isSkyMaterial } from './sky-material.ts'
import { widenIntegers } from './widen-integers.ts'

type DrawObject = WebGPURenderer['renderObject']

const ONE_TRIANGLE = { start: 0, count: 3 }

/**
 * three keeps a build and a pipeline only while some mesh has them, and a mesh's uniforms until it hears of a disposal.
 * So a copy is drawn as its original, or if it has another geometry, lasts as long as that.
 */
function keeperOf(mesh: Mesh): Mesh {
  const original = originalOf(mesh)
  const { geometry } = mesh
  if (!original || original.geometry === geometry) return original ?? mesh
  return Object.assign(mesh, {
    addEventListener: geometry.addEventListener.bind(geometry),
    removeEventListener: geometry.removeEventListener.bind(geometry),
  })
}

export class ObjectInterceptor {
  readonly dispose: () => void
  readonly #options: BackendOptions<WebGPURenderer>
  readonly #materials: WebGpuMaterials
  readonly #passes: PassRecorder
  readonly #device: RendererDevice
  readonly #unseen = new UnseenMeshes()

  constructor(
    options: BackendOptions<WebGPURenderer>,
    materials: WebGpuMaterials,
    passes: PassRecorder,
    device: RendererDevice,
  ) {
    this.#options = options
    this.#materials = materials
    this.#passes = passes
    this.#device = device
    this.dispose = wrapMethod(options.renderer, 'renderObject', this.#intercept)
  }

  drawUnseen(mesh: Mesh): () => void {
    widenIntegers(mesh.geometry)
    return this.#unseen.add(mesh)
  }

  /** Returns the pipelines that are new. */
  compile(mesh: Mesh): Promise<void>[] {
    const end = this.drawUnseen(mesh)
    try {
      return this.#passes.compile(mesh)
    } finally {
      end()
    }
  }

  readonly #intercept = (draw: DrawObject, ...args: DrawArguments): void => {
    const [object, scene, camera, , material, , lightsNode] = args
    if (scene === this.#options.scene) this.#passes.note(camera, lightsNode)
    const isOverridden = Boolean(scene.overrideMaterial)
    if (isOverridden && isSkyMaterial(material)) return
    if (!isOverridden) args[4] = this.#materials.surfaceOf(material, args[3])
    else if (isShadowPass(scene)) args[4] = this.#materials.shadowOf(material)

    if (this.#unseen.has(object)) this.#drawUnseen(draw, args)
    else if (!fadingGroupOf(object)?.isLeftOutOf(isOverridden, camera, this.#options.camera)) draw(...args)
  }

  /** Some drivers finish a pipeline only in the first draw that has a triangle. */
  #drawUnseen(draw: DrawObject, [object, ...rest]: DrawArguments): void {
    const mesh = keeperOf(object as Mesh)
    const { backend, _currentRenderContext: context } = insidesOf(this.#options.renderer)
    const resumeHooks = suspendHooks(mesh)
    const unwrap = wrapMethod(backend, 'draw', (earlier, renderObject, info) => {
      // The first draw of a pass has all shadows drawn before it.
      if (renderObject.object !== mesh || renderObject.context !== context) return earlier(renderObject, info)
      Object.assign(renderObject, { drawRange: ONE_TRIANGLE, group: null })
      this.#device.api.drawOffScreen(context, () => earlier(renderObject, info))
    })
    try {
      draw(mesh, ...rest)
    } finally {
      unwrap()
      resumeHooks()
    }
  }
}
