import {
  ArrayCamera,
  BoxGeometry,
  InstancedMesh,
  Matrix4,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  Scene,
  Vector4,
} from 'three'
import { test as anyTest, expect } from 'vitest'
import { createRenderer } from '../../../fixtures/headless.ts'
import { createFrustumTest } from './culling.ts'
import { FadingGroup } from './fading-group.ts'

// three 0.184 asks no mesh, and culls them all by their spheres.
const test = anyTest.runIf('intersectsFrustum' in Mesh.prototype)

/** Whether three draws a mesh of a chunk by its own test, and then by ours. The camera is at zero, and looks along -Z. */
function isDrawn(mesh, { camera = new PerspectiveCamera(60, 1, 0.1, 5000), rows = 540 } = {}) {
  const { renderer } = createRenderer()
  const scene = new Scene().add(new FadingGroup().add(mesh))
  mesh.geometry.computeBoundingBox()
  mesh.geometry.computeBoundingSphere()
  return [Mesh.prototype.intersectsFrustum, createFrustumTest(() => rows)].map((intersectsFrustum) => {
    Object.assign(mesh, { intersectsFrustum })
    renderer.render(scene, camera)
    return renderer.info.render.calls > 0
  })
}

const box = (size, at) => new Mesh(new BoxGeometry(...size).translate(...at))

test('a flat mesh is left out where only its sphere is in the picture', () => {
  expect(isDrawn(box([100, 1, 100], [0, -2, 55]))).toEqual([true, false])
  expect(isDrawn(box([100, 1, 100], [0, -2, 45]))).toEqual([true, true])
})

test('the same goes for two eyes, and what either sees is drawn', () => {
  const eyes = [0, 0.5].map((yaw) => {
    const eye = Object.assign(new PerspectiveCamera(60, 1, 0.1, 5000), { viewport: new Vector4(0, 0, 160, 180) })
    eye.rotateY(yaw).updateMatrixWorld()
    return eye
  })
  const camera = new ArrayCamera(eyes)
  expect(isDrawn(box([100, 1, 100], [0, -2, 55]), { camera })).toEqual([true, false])
  expect(isDrawn(box([1, 1, 1], [-10, 0, -8]), { camera })).toEqual([true, true])
})

test('a wide mesh is left out where a slanted frustum passes over its edge', () => {
  const camera = new OrthographicCamera(-1, 1, 1, -1, 0, 200)
  camera.position.set(0, 50, 0)
  camera.lookAt(50, 0, 50)
  const ground = (x) => box([100, 1, 100], [x, 0, 50])
  expect(isDrawn(ground(-20), { camera })).toEqual([true, false])
  expect(isDrawn(ground(10), { camera })).toEqual([true, true])
})

test('instances are culled by their box, until they are moved', () => {
  const mesh = new InstancedMesh(new BoxGeometry(), undefined, 2)
  for (const i of [0, 1]) mesh.setMatrixAt(i, new Matrix4().makeTranslation(i ? 50 : -50, 0, 10))
  expect(isDrawn(mesh)).toEqual([true, false])
  mesh.setMatrixAt(0, new Matrix4().makeTranslation(0, 0, -10))
  mesh.instanceMatrix.needsUpdate = true
  expect(isDrawn(mesh)).toEqual([true, true])
})

test('a mesh of under two pixels is left out, but keeps its shadow from the sun', () => {
  const pebble = () => box([0.2, 0.2, 0.2], [0, 0, -100])
  expect(isDrawn(pebble())).toEqual([true, false])
  expect(isDrawn(pebble(), { rows: 1080 })).toEqual([true, true])
  expect(isDrawn(pebble(), { camera: new OrthographicCamera(-500, 500, 500, -500) })).toEqual([true, true])
})
