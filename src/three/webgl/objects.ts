import type { Intersection, Light, Material, Mesh, Object3D, Raycaster } from 'three'

/** Whether an object and all above it are visible. */
export const isVisible = (object: Object3D | null): boolean => !object || (object.visible && isVisible(object.parent))

/** Stops three from visiting `object` and all below it to update matrices, in every frame. */
export function freezeMatrices(object: Object3D): void {
  object.updateMatrixWorld = () => {}
}

/** The renderer leaves out a light that is on no layer. Its children are still drawn, as they would not be if it were hidden. */
export function hideFromRenderer(light: Light): void {
  light.layers.disableAll()
}

/** Switches a shadow off without changing `castShadow`, which belongs to the app. three leaves these two flags alone. */
export function setCastsShadow(depthMaterial: Material, castsShadow: boolean): void {
  depthMaterial.depthWrite = castsShadow
  depthMaterial.colorWrite = castsShadow
}

/** While `isHit` says no, rays pass through `group` and all below it: three does not descend where `raycast` returns false. */
export function limitRaycasts(group: Object3D, isHit: () => boolean): void {
  group.raycast = isHit
}

function raycastIfVisible(this: Object3D, raycaster: Raycaster, hits: Intersection[]): void {
  // Looked up at each call, since three-mesh-bvh replaces it on the prototype.
  if (isVisible(this)) Object.getPrototypeOf(this).raycast.call(this, raycaster, hits)
}

/** three's raycaster ignores `visible`. This makes it heed that for one mesh. */
export function raycastOnlyWhileVisible(mesh: Object3D): void {
  mesh.raycast = raycastIfVisible
}

function raycastBlockout(this: Mesh, raycaster: Raycaster, hits: Intersection[]): void {
  const all: Intersection[] = []
  raycastIfVisible.call(this, raycaster, all)
  for (const hit of all) {
    const isBack = hit.face && hit.face.normal.dot(raycaster.ray.direction) > 0
    const hasTwoSides = this.geometry.attributes._surface.getW(hit.face?.a ?? 0) >= 0.5
    if (!isBack || hasTwoSides) hits.push(hit)
  }
}

/** Also leaves out the back faces that a blockout's shader discards. A blockout is never rotated. */
export function raycastAsBlockout(mesh: Mesh): void {
  mesh.raycast = raycastBlockout
}

/**
 * Has a mesh drawn in every pass with no vertices, until the returned undo is called. three then uploads its buffers
 * and links its programs, and shows nothing. Other users of its geometry are drawn as usual.
 */
export function drawEmpty(mesh: Mesh): () => void {
  const { frustumCulled, onBeforeRender, onAfterRender, onBeforeShadow, onAfterShadow } = mesh
  const { mask } = mesh.layers
  const { drawRange } = mesh.geometry
  const { count } = drawRange
  function emptyRange(): void {
    drawRange.count = 0
  }
  function restoreRange(): void {
    drawRange.count = count
  }
  mesh.layers.enableAll()
  mesh.frustumCulled = false
  mesh.onBeforeRender = emptyRange
  mesh.onBeforeShadow = emptyRange
  mesh.onAfterRender = restoreRange
  mesh.onAfterShadow = restoreRange
  return () => {
    mesh.layers.mask = mask
    mesh.frustumCulled = frustumCulled
    mesh.onBeforeRender = onBeforeRender
    mesh.onBeforeShadow = onBeforeShadow
    mesh.onAfterRender = onAfterRender
    mesh.onAfterShadow = onAfterShadow
  }
}
