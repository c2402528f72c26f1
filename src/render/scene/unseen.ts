import type { Mesh, Object3D } from 'three'

const NO_HOOKS = { onBeforeRender() {}, onAfterRender() {}, onBeforeShadow() {}, onAfterShadow() {} }

/** Takes a mesh's own hooks away, since they may draw, as a mirror's do. Returns the undo. */
export function suspendHooks(mesh: Mesh): () => void {
  const { onBeforeRender, onAfterRender, onBeforeShadow, onAfterShadow } = mesh
  Object.assign(mesh, NO_HOOKS)
  return () => Object.assign(mesh, { onBeforeRender, onAfterRender, onBeforeShadow, onAfterShadow })
}

/** The meshes that are in every pass, and that a back end keeps out of the picture. See `Backend.drawUnseen`. */
export class UnseenMeshes {
  readonly #meshes = new WeakSet<Object3D>()

  has(object: Object3D): boolean {
    return this.#meshes.has(object)
  }

  /** Returns the undo. */
  add(mesh: Mesh): () => void {
    const { frustumCulled } = mesh
    const { mask } = mesh.layers
    const resumeHooks = suspendHooks(mesh)
    mesh.layers.enableAll()
    mesh.frustumCulled = false
    this.#meshes.add(mesh)
    return () => {
      this.#meshes.delete(mesh)
      mesh.layers.mask = mask
      mesh.frustumCulled = frustumCulled
      resumeHooks()
    }
  }
}
