import { InstancedMesh, Mesh, type Object3D } from 'three'
import type { Backend, BackendOptions, NewProgram } from '../backend.ts'
import { DrawInterceptor } from './draws.ts'
import { createGpuQueue } from './gpu-queue.ts'
import { WebGlMaterials } from './materials.ts'
import { PassWatcher } from './passes.ts'
import { compileAlone } from './programs.ts'
import { createSkyMaterial } from './sky-material.ts'
import { compressedFormatsOf, createGpuTexture, StreamedTexture } from './textures.ts'

/**
 * three listens on each geometry once for every context that has drawn it, and so keeps a lost one's programs alive for
 * as long as the geometry lives. Disposing of it ends that, and it is uploaded again when it is next drawn.
 */
function forgetContext(root: Object3D): void {
  root.traverse((object) => {
    if (object instanceof Mesh) object.geometry.dispose()
    if (object instanceof InstancedMesh) object.dispatchEvent({ type: 'dispose' })
  })
}

/** The back end for three's WebGLRenderer. */
export function createWebGlBackend(options: BackendOptions): Backend {
  const { renderer, scene, camera, onRestored } = options
  const gl = renderer.getContext() as WebGL2RenderingContext
  const queue = createGpuQueue(gl)
  const passes = new PassWatcher(renderer, scene, options)
  const materials = new WebGlMaterials(() => passes.origin)
  const draws = new DrawInterceptor(renderer, materials, camera)
  const roots = new Set<Object3D>()
  let losses = 0
  let textures = 0

  function onLost(): void {
    losses++
    queue.forget()
    roots.forEach(forgetContext)
  }

  function compile(mesh: Mesh): NewProgram[] {
    const where = { scene, camera: camera(), targets: passes.targets() }
    return draws.asItsKind(mesh.material, () => compileAlone(renderer, mesh, where))
  }

  // Asked now, since three caches the answer. Later, the query would block until all pending links had finished.
  renderer.capabilities.getMaxAnisotropy()
  renderer.domElement.addEventListener('webglcontextlost', onLost)
  renderer.domElement.addEventListener('webglcontextrestored', onRestored)
  return {
    queue,
    environment: materials.environment,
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
    // A context that comes back has no programs.
    settingsVersion: () => passes.settingsVersion(String(materials.environment.features)) + losses,
    origin: () => passes.origin,
    setOrigin: (origin) => passes.setOrigin(origin),
    createTexture(layout) {
      const lossesBefore = gl.isContextLost() ? -1 : losses
      textures++
      return createGpuTexture(renderer, layout, { isLost: () => losses !== lossesBefore, end: () => textures-- })
    },
    createMap: () => new StreamedTexture(),
    createMaterial: (exported, recipe) => materials.create(exported, recipe),
    deriveMaterial: (material) => materials.derive(material),
    deriveColoured: (material, colour) => materials.deriveColoured(material, colour),
    createSkyMaterial,
    createKinds: () => materials.createKinds(),
    compile,
    drawUnseen: (mesh) => draws.drawUnseen(mesh),
    forgetLostContexts(root) {
      roots.add(root)
      return () => {
        roots.delete(root)
      }
    },
    dispose() {
      renderer.domElement.removeEventListener('webglcontextlost', onLost)
      renderer.domElement.removeEventListener('webglcontextrestored', onRestored)
      for (const part of [draws, materials, passes, queue]) part.dispose()
    },
  }
}
