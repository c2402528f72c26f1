// The GPU has 32-bit floats. three keeps vertices steady far from zero, since it multiplies the camera's and an object's
// matrix on the CPU, but not shadows, skins, reflections or anything else that uses world positions. So for the length
// of one drawing, everything is moved to near zero.
import {
  type ArrayCamera,
  type Camera,
  type DirectionalLight,
  Matrix4,
  type Object3D,
  type Scene,
  type SkinnedMesh,
} from 'three'
import type { Vec3 } from '../../format/space.ts'

/** Call once the matrices are up to date. Returns the undo, which puts back the very same numbers. */
export function shiftScene(scene: Scene, camera: Camera, [x, y, z]: Vec3): () => void {
  /** Objects may share a matrix, and several may name one bone. */
  const positions = new Map<Matrix4, Vec3>()
  const originals = new Map<Matrix4, Matrix4>()
  const back = new Matrix4().makeTranslation(x, y, z)

  function shift({ matrixWorld }: Object3D): void {
    if (positions.has(matrixWorld)) return
    const { elements } = matrixWorld
    positions.set(matrixWorld, [elements[12], elements[13], elements[14]])
    matrixWorld.setPosition(elements[12] - x, elements[13] - y, elements[14] - z)
  }
  function shiftInverse(inverse: Matrix4): void {
    if (originals.has(inverse)) return
    originals.set(inverse, inverse.clone())
    inverse.multiply(back)
  }

  scene.traverseVisible((object) => {
    // Its position is a direction.
    if (!('isHemisphereLight' in object)) shift(object)
    const { target } = object as DirectionalLight
    if ('isLight' in object && target) shift(target)
    const { skeleton, bindMatrixInverse } = object as SkinnedMesh
    if (!skeleton) return
    skeleton.bones.forEach(shift)
    shiftInverse(bindMatrixInverse)
  })
  for (const each of [camera, ...((camera as ArrayCamera).cameras ?? [])]) {
    shift(each)
    shiftInverse(each.matrixWorldInverse)
  }
  // A mirror draws the scene in the middle of this drawing, and would have the matrices made anew.
  const { matrixWorldAutoUpdate } = scene
  scene.matrixWorldAutoUpdate = false

  return () => {
    scene.matrixWorldAutoUpdate = matrixWorldAutoUpdate
    for (const [matrix, position] of positions) matrix.setPosition(...position)
    for (const [matrix, original] of originals) matrix.copy(original)
  }
}
