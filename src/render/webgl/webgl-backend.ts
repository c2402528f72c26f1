import type { Mesh, WebGLRenderer } from 'three'
import type { Backend, BackendOptions, NewProgram } from '../backend.ts'
import { createWebGlFence } from '../gpu-queue.ts'
import { Drawings } from '../scene/drawings.ts'
import { DrawInterceptor } from './draws.ts'
import { WebGlMaterials } from './materials.ts'
import { PassWatcher } from './passes.ts'
import { compileAlone } from './programs.ts'
import { createSkyMaterial } from './sky-material.ts'
import { compressedFormatsOf, createGpuTexture, StreamedTexture } from './textures.ts'

/** The back end for three's WebGLRenderer. */
export default function createWebGlBackend(options: BackendOptions<WebGLRenderer>): Backend {
  const { renderer, scene, camera, environment, onRestored } = options
  const gl = renderer.getContext() as WebGL2RenderingContext
  const drawings = new Drawings(options)
  const passes = new PassWatcher(renderer, scene)
  const materials = new WebGlMaterials(environment, () => drawings.origin)
  const draws = new DrawInterceptor(renderer, materials, camera)
  let losses = 0
  let textures = 0

  function onLost(): void {
    losses++
    materials.disposeWhiteMaps()
    options.onLost()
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
    settingsVersion: () => passes.settingsVersion(String(environment.features)) + losses,
    setOrigin(origin) {
      drawings.origin = origin
    },
    update: () => drawings.endAll(),
    createFence: () => createWebGlFence(gl),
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
    supportsXr: true,
    createKinds: () => materials.createKinds(),
    compile,
    drawUnseen: (mesh) => draws.unseen.add(mesh),
    dispose() {
      renderer.domElement.removeEventListener('webglcontextlost', onLost)
      renderer.domElement.removeEventListener('webglcontextrestored', onRestored)
      materials.disposeWhiteMaps()
      for (const part of [draws, passes, drawings]) part.dispose()
    },
  }
}
