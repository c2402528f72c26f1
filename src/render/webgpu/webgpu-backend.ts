import { REVISION } from 'three'
import type { WebGPURenderer } from 'three/webgpu'
import type { Backend, BackendOptions, NewProgram } from '../backend.ts'
import { Drawings } from '../scene/drawings.ts'
import { createWhiteMap } from '../textures/white-map.ts'
import { RendererDevice, whenStarted } from './device.ts'
import { ObjectInterceptor } from './draws.ts'
import { EnvironmentNodes } from './environment-nodes.ts'
import { insidesOf, LEAST_REVISION } from './insides.ts'
import { WebGpuMaterials } from './materials.ts'
import { OutputToning } from './output-toning.ts'
import { PassRecorder } from './passes.ts'
import { createSkyMaterial } from './sky-material.ts'
import { SurfaceNodes } from './surface-nodes.ts'
import { compressedFormatsOf, createGpuTexture, StreamedMap } from './textures.ts'

/** The back end for three's WebGPURenderer, whether that draws with WebGPU or with WebGL 2. */
export default async function createWebGpuBackend(options: BackendOptions<WebGPURenderer>): Promise<Backend> {
  const { renderer, scene, environment } = options
  if (Number.parseInt(REVISION, 10) < LEAST_REVISION) {
    throw new Error(
      `With WebGPURenderer, Seamwalk needs three 0.${LEAST_REVISION} or later, and this is 0.${REVISION}.`,
    )
  }
  await whenStarted(renderer)
  const whiteMaps = [0, 1, 2, 3].map((channel) => Object.assign(createWhiteMap(), { channel }))
  const [white] = whiteMaps
  const compressedFormats = compressedFormatsOf(renderer)
  const device = new RendererDevice({
    ...options,
    onLost() {
      passes.forget()
      pending.clear()
      options.onLost()
    },
  })
  const drawings = new Drawings({
    ...options,
    isOnlyCompiling: () => insidesOf(renderer)._precompilationState !== null,
  })
  const toning = new OutputToning(renderer, scene, environment)
  const origin = (): Drawings['origin'] => drawings.origin
  const nodes = new SurfaceNodes({
    renderer,
    toning,
    white,
    origin,
    environment: new EnvironmentNodes(environment, white),
  })
  const materials = new WebGpuMaterials({ renderer, nodes, whiteMaps })
  const passes = new PassRecorder(renderer, scene)
  const draws = new ObjectInterceptor(options, materials, passes, device)
  /** The pipelines that are being made. One mesh may need another's, so each waits for all. */
  const pending = new Set<Promise<void>>()
  const newPipeline: NewProgram = { isLinked: () => pending.size === 0, readUniforms() {} }

  function blankTexture(): unknown {
    renderer.initTexture(white)
    return device.api.handleOf(white)
  }

  return {
    get isLost() {
      return device.isLost
    },
    maxTextureSize: device.api.maxTextureSize,
    compressedFormats: () => compressedFormats,
    counts() {
      const { geometries, textures, programs } = renderer.info.memory
      return { geometries, textures, programs }
    },
    settingsVersion: () => passes.version,
    setOrigin(next) {
      drawings.origin = next
    },
    update() {
      drawings.endAll()
      toning.update()
      passes.nextFrame()
    },
    createFence: () => device.api.createFence(),
    createTexture: (layout) => createGpuTexture(renderer, device, layout),
    createMap: () => new StreamedMap(blankTexture),
    createMaterial: (exported, recipe) => materials.create(exported, recipe),
    deriveMaterial: (material) => materials.derive(material),
    deriveColoured: (material, colour) => materials.derive(material, colour),
    createSkyMaterial: (colours) => createSkyMaterial(colours, toning),
    // WebGPU needs a session and an adapter of its own, and react-three-fiber 9 calls a method that this renderer lacks.
    supportsXr: false,
    createKinds: () => materials.createKinds(),
    compile(mesh) {
      return (device.isLost ? [] : draws.compile(mesh)).map((made) => {
        pending.add(made)
        void made.then(() => pending.delete(made))
        return newPipeline
      })
    },
    drawUnseen: (mesh) => draws.drawUnseen(mesh),
    dispose() {
      for (const part of [draws, toning, drawings, device, ...whiteMaps]) part.dispose()
    },
  }
}
