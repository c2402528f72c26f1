// The GPU has 32-bit floats. three keeps vertices steady far from zero, since it multiplies the camera's and an object's
// matrix on the CPU, but not shadows, skins, reflections or anything else that uses world positions. So for the length
// of one drawing, everything is moved to near zero.
import {
  type ArrayCamera,
  type Camera,
  type DirectionalLight,
  type Material,
  Matrix4,
  type Object3D,
  type Scene,
  type ShaderMaterial,
  type SkinnedMesh,
} from 'three'
import { minus, type Vec3 } from '../../format/space.ts'
import { hasFrozenMatrices } from './objects.ts'

const translationOf = ({ elements }: Matrix4): Vec3 => [elements[12], elements[13], elements[14]]
const lengthOf = (vector: Vec3): number => Math.hypot(...vector)
const rootOf = (object: Object3D): Object3D => (object.parent ? rootOf(object.parent) : object)

/** Measures matrices from `origin` until `undo`, which puts back the very same numbers. They must be up to date. */
export class Shift {
  readonly #origin: Vec3
  readonly #toWorld: Matrix4
  /** Objects may share a matrix, and several may name one bone. */
  readonly #translations = new Map<Matrix4, Vec3>()
  readonly #inverses = new Map<Matrix4, Matrix4>()
  readonly #roots = new Set<Object3D>()
  /** Run last, in order. */
  readonly #restorers: (() => void)[] = []

  constructor(origin: Vec3) {
    this.#origin = origin
    this.#toWorld = new Matrix4().makeTranslation(...origin)
  }

  addScene(scene: Scene): void {
    this.#addRootOf(scene)
    // Otherwise a mirror, which draws the scene in the middle of this drawing, would have every matrix made anew.
    this.#lockMatrixOf(scene)
  }

  /** Whether an object is nearer to the origin than to zero. */
  isInWorldCoordinates({ matrixWorld }: Object3D): boolean {
    const position = translationOf(matrixWorld)
    return lengthOf(minus(position, this.#origin)) < lengthOf(position)
  }

  addCamera(camera: Camera): void {
    for (const each of [camera, ...((camera as ArrayCamera).cameras ?? [])]) this.#addRootOf(each)
  }

  /**
   * A pass such as OutlinePass builds a matrix from the camera's before it draws, and applies it to world positions.
   * Such a matrix is known by its translation, which is about as long as the origin is far, and short once shifted.
   */
  addUniformsOf(material: Material | null): void {
    for (const { value } of Object.values((material as ShaderMaterial | null)?.uniforms ?? {})) {
      if (!value?.isMatrix4) continue
      const shifted = (value as Matrix4).clone().multiply(this.#toWorld)
      if (lengthOf(translationOf(shifted)) < lengthOf(translationOf(value))) this.#shiftInverse(value)
    }
  }

  undo(): void {
    for (const [matrix, translation] of this.#translations) matrix.setPosition(...translation)
    for (const [matrix, original] of this.#inverses) matrix.copy(original)
    for (const restore of this.#restorers) restore()
  }

  /** Shifts the whole tree that `object` is in. Its root's own matrix is shifted too, so that any update keeps the shift. */
  #addRootOf(object: Object3D): void {
    const root = rootOf(object)
    if (this.#roots.has(root)) return
    this.#roots.add(root)
    this.#shift(root.matrix)
    const { updateMatrix } = root
    root.updateMatrix = () => {
      updateMatrix.call(root)
      root.matrix.setPosition(...minus(translationOf(root.matrix), this.#origin))
    }
    this.#restorers.push(() => Object.assign(root, { updateMatrix }))
    this.#addTree(root)
  }

  #addTree(object: Object3D): void {
    if (!object.visible && hasFrozenMatrices(object)) {
      this.#updateAfterwardsIfChanged(object)
      return
    }
    // Its position is a direction.
    if ('isHemisphereLight' in object) this.#lockMatrixOf(object)
    else this.#shift(object.matrixWorld)
    if ('isCamera' in object) this.#shiftInverse((object as Camera).matrixWorldInverse)
    const { target } = object as DirectionalLight
    if ('isLight' in object && target) this.#addRootOf(target)
    const { skeleton, bindMatrixInverse } = object as SkinnedMesh
    if (skeleton) this.#shiftInverse(bindMatrixInverse)
    for (const bone of skeleton?.bones ?? []) this.#addRootOf(bone)
    for (const child of object.children) this.#addTree(child)
  }

  /** The hidden objects that stand for merged ones are too many to shift in every drawing. A hook may still update them. */
  #updateAfterwardsIfChanged(group: Object3D): void {
    const before = group.matrixWorld.clone()
    this.#restorers.push(() => {
      if (!group.matrixWorld.equals(before)) group.updateWorldMatrix(false, true)
    })
  }

  #lockMatrixOf(object: Object3D): void {
    const { matrixWorldAutoUpdate } = object
    object.matrixWorldAutoUpdate = false
    this.#restorers.push(() => Object.assign(object, { matrixWorldAutoUpdate }))
  }

  #shift(matrix: Matrix4): void {
    if (this.#translations.has(matrix)) return
    const translation = translationOf(matrix)
    this.#translations.set(matrix, translation)
    matrix.setPosition(...minus(translation, this.#origin))
  }

  #shiftInverse(inverse: Matrix4): void {
    if (this.#inverses.has(inverse)) return
    this.#inverses.set(inverse, inverse.clone())
    inverse.multiply(this.#toWorld)
  }
}
