import type { Camera, Object3D, Scene, Texture, WebGLRenderer } from 'three'
import { createGpuQueue, type GpuQueue } from './gpu-queue.ts'
import { type CompressedFormats, compressedFormatsOf } from './loaders.ts'
import { compileAlone, type NewProgram, watchRenderTarget } from './programs.ts'
import { allocateTexture, uploadRows } from './textures.ts'

/** All that Seamwalk asks of a renderer. Another kind of renderer needs another implementation of this. */
export interface Gpu {
  readonly queue: GpuQueue
  readonly isLost: boolean
  readonly maxTextureSize: number
  compressedFormats(): CompressedFormats
  /** What lives on the GPU, the app's own included. */
  counts(): { geometries: number; textures: number; programs: number }
  /** Starts to link the programs that one object needs in the app's scene. Returns those that are new. */
  compile(object: Object3D): NewProgram[]
  /** Uploads a texture in one step. If another has its source and settings, it only shares that one's copy. */
  uploadTexture(texture: Texture): void
  /** Makes room for a texture, and uploads nothing. */
  allocateTexture(texture: Texture): void
  /** Uploads some rows of an allocated texture. Its mipmaps are made with the last. */
  uploadRows(texture: Texture, from: number, to: number): void
  dispose(): void
}

export interface GpuOptions {
  renderer: WebGLRenderer
  scene: Scene
  camera(): Camera
  /** A lost context is back, with nothing in it. */
  onRestored(): void
}

export function createGpu({ renderer, scene, camera, onRestored }: GpuOptions): Gpu {
  const gl = renderer.getContext() as WebGL2RenderingContext
  const queue = createGpuQueue(gl)
  const renderTarget = watchRenderTarget(renderer, scene)
  renderer.domElement.addEventListener('webglcontextlost', queue.forget)
  renderer.domElement.addEventListener('webglcontextrestored', onRestored)
  return {
    queue,
    get isLost() {
      return gl.isContextLost()
    },
    get maxTextureSize() {
      return renderer.capabilities.maxTextureSize
    },
    compressedFormats: () => compressedFormatsOf(renderer),
    counts() {
      const { memory, programs } = renderer.info
      return { geometries: memory.geometries, textures: memory.textures, programs: programs?.length ?? 0 }
    },
    compile: (object) => compileAlone(renderer, object, { scene, camera: camera(), target: renderTarget.latest }),
    uploadTexture: (texture) => renderer.initTexture(texture),
    allocateTexture: (texture) => allocateTexture(renderer, texture),
    uploadRows: (texture, from, to) => uploadRows(renderer, texture, from, to),
    dispose() {
      renderer.domElement.removeEventListener('webglcontextlost', queue.forget)
      renderer.domElement.removeEventListener('webglcontextrestored', onRestored)
      renderTarget.dispose()
      queue.dispose()
    },
  }
}
