import { Group, Layers, type Light, type Mesh, type Object3D } from 'three'

/** Holds objects that other meshes draw. It is hidden so that the renderer skips it, which does not hide them. */
export class MergedGroup extends Group {}

/** Whether an object and all above it are visible. */
export const isVisible = (object: Object3D | null): boolean =>
  !object || ((object.visible || object instanceof MergedGroup) && isVisible(object.parent))

/** A group that draws objects which belong to other parents: the renderer and the raycaster only follow `children`. */
export function createAliasGroup(): Group {
  const group = new Group()
  // An app that traverses the scene meets them under their parents.
  group.traverse = (visit) => visit(group)
  return group
}

const originals = new WeakMap<Object3D, Mesh>()

/** The mesh that `deriveMesh` made this one from, if it did. */
export const originalOf = (derived: Object3D): Mesh | undefined => originals.get(derived)

/** A mesh that is drawn exactly as `mesh` is, and can stand somewhere else in the scene. */
export function deriveMesh(mesh: Mesh): Mesh {
  const derived: Mesh = Object.create(mesh)
  derived.parent = null
  derived.children = []
  derived.visible = true
  derived.layers = new Layers()
  derived.layers.disableAll()
  derived.dispatchEvent = () => {}
  // The renderer frees a mesh's instances when it hears of its disposal, and may have seen only the copy.
  derived.addEventListener = mesh.addEventListener.bind(mesh)
  freezeMatrices(derived)
  originals.set(derived, mesh)
  return derived
}

export function copyShadowSettings(from: Mesh, to: Mesh): void {
  to.castShadow = from.castShadow
  to.receiveShadow = from.receiveShadow
  to.customDepthMaterial = from.customDepthMaterial
  to.customDistanceMaterial = from.customDistanceMaterial
}

/** Stops three from visiting `object` and all below it to update matrices, in every frame. */
export function freezeMatrices(object: Object3D): void {
  object.updateMatrixWorld = () => {}
}

export const hasFrozenMatrices = (object: Object3D): boolean => Object.hasOwn(object, 'updateMatrixWorld')

export function thawMatrices(object: Object3D): void {
  Reflect.deleteProperty(object, 'updateMatrixWorld')
}

/** The renderer leaves out a light that is on no layer. Its children are still drawn, as they would not be if it were hidden. */
export function hideFromRenderer(light: Light): void {
  light.layers.disableAll()
}
