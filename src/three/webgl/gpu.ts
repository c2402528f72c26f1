import { type Camera, InstancedMesh, Mesh, type Object3D, type Scene, type WebGLRenderer } from 'three'
import { createGpuQueue, type GpuQueue } from './gpu-queue.ts'
import { type CompressedFormats, compressedFormatsOf } from './loaders.ts'
import { type PassWatcher, watchPasses } from './passes.ts'
import { compileAlone, type NewProgram } from './programs.ts'
import { createGpuTexture, type GpuTexture, type TextureLayout } from './textures.ts'

/** All that Seamwalk asks of a renderer. Another kind of renderer needs another implementation of this. */
export interface Gpu extends Pick<PassWatcher, 'settings' | 'hideInPasses' | 'origin' | 'setOrigin'> {
  readonly queue: GpuQueue
  readonly isLost: boolean
  readonly maxTextureSize: number
  compressedFormats(): CompressedFormats
  /** What lives on the GPU, the app's own included. */
  counts(): { geometries: number; textures: number; programs: number }
  /** Starts to link the programs that one object needs in the app's scene. Returns those that are new. */
  compile(object: Object3D): NewProgram[]
  /** Makes room for a texture, and uploads nothing. */
  createTexture(layout: TextureLayout): GpuTexture
  dispose(): void
}

export interface GpuOptions {
  renderer: WebGLRenderer
  scene: Scene
  camera(): Camera
  /** All that is streamed is below it. */
  root: Object3D
  /** A lost context is back, with nothing in it. */
  onRestored(): void
  /** The scene is about to be drawn. */
  beforeRender?(): void
}

/**
 * three listens on each geometry once for every context that has drawn it, and so keeps a lost one's programs alive for
 * as long as the geometry lives. Disposing of it ends that, and it is uploaded again when it is next drawn.
 */
export function forgetContext(root: Object3D): void {
  root.traverse((object) => {
    if (object instanceof Mesh) object.geometry.dispose()
    if (object instanceof InstancedMesh) object.dispatchEvent({ type: 'dispose' })
  })
}

export function createGpu({ renderer, scene, camera, root, onRestored, beforeRender }: GpuOptions): Gpu {
  const gl = renderer.getContext() as WebGL2RenderingContext
  const queue = createGpuQueue(gl)
  const passes = watchPasses(renderer, scene, beforeRender)
  // three keeps the answer. Asked for with the first texture, it would wait for every link before it.
  renderer.capabilities.getMaxAnisotropy()
  let losses = 0
  let textures = 0
  function onLost(): void {
    losses++
    queue.forget()
    forgetContext(root)
  }
  renderer.domElement.addEventListener('webglcontextlost', onLost)
  renderer.domElement.addEventListener('webglcontextrestored', onRestored)
  return {
    queue,
    settings: passes.settings,
    hideInPasses: passes.hideInPasses,
    origin: passes.origin,
    setOrigin: passes.setOrigin,
    get isLost() {
      return gl.isContextLost()
    },
    get maxTextureSize() {
      return renderer.capabilities.maxTextureSize
    },
    compressedFormats: () => compressedFormatsOf(renderer),
    counts() {
      const { memory, programs } = renderer.info
      return { geometries: memory.geometries, textures: memory.textures + textures, programs: programs?.length ?? 0 }
    },
    compile: (object) => compileAlone(renderer, object, { scene, camera: camera(), targets: passes.targets() }),
    createTexture(layout) {
      const lossesBefore = gl.isContextLost() ? -1 : losses
      textures++
      return createGpuTexture(renderer, layout, { isLost: () => losses !== lossesBefore, end: () => textures-- })
    },
    dispose() {
      renderer.domElement.removeEventListener('webglcontextlost', onLost)
      renderer.domElement.removeEventListener('webglcontextrestored', onRestored)
      passes.dispose()
      queue.dispose()
    },
  }
}
