import {
  Bone,
  BoxGeometry,
  DirectionalLight,
  Group,
  HemisphereLight,
  Matrix4,
  Mesh,
  Object3D,
  PerspectiveCamera,
  Scene,
  Skeleton,
  SkinnedMesh,
  Vector2,
  Vector3,
  WebGLRenderTarget,
} from 'three'
import { OutlinePass } from 'three/addons/postprocessing/OutlinePass.js'
import { expect, test } from 'vitest'
import { createRenderer } from '../../../fixtures/headless.ts'
import { plus } from '../../format/space.ts'
import { Drawings } from './drawings.ts'
import { freezeMatrices } from './objects.ts'

const ORIGIN = [651_264, 0, -5_410_816]
const near = (numbers) => numbers.map((each) => expect.closeTo(each, 3))
const positionOf = ({ matrixWorld }) => new Vector3().setFromMatrixPosition(matrixWorld).toArray()

function placed(object, offset) {
  object.position.fromArray(plus(ORIGIN, offset))
  return object
}

/** A box 5 m in front of a camera that is not in the scene, 5,400 km from zero. */
function farScene(mesh = new Mesh(new BoxGeometry())) {
  const { renderer } = createRenderer()
  const camera = placed(new PerspectiveCamera(), [1, 2, 3])
  const scene = new Scene().add(placed(mesh, [1, 2, -2]))
  new Drawings({ scene }).origin = ORIGIN
  return { renderer, scene, camera, mesh }
}

test('while the scene is drawn, all is near zero and looks the same, skins too; and afterwards it is as it was', () => {
  const bone = new Bone()
  bone.position.set(0.1, 0.2, 0.3)
  const skinned = Object.assign(new SkinnedMesh(new BoxGeometry()).add(bone), { frustumCulled: false })
  skinned.bind(new Skeleton([bone]), new Matrix4())
  const { renderer, scene, camera, mesh } = farScene(skinned)
  renderer.sortObjects = false
  const matrices = [camera.matrixWorldInverse, mesh.matrixWorld, mesh.bindMatrixInverse, bone.matrixWorld]
  scene.updateMatrixWorld()
  camera.updateMatrixWorld()
  const before = matrices.map((matrix) => matrix.clone())
  let asOnGpu = []
  mesh.onBeforeRender = () =>
    (asOnGpu = matrices.map(({ elements }) => new Matrix4().fromArray(Float32Array.from(elements))))

  renderer.render(scene, camera)
  const seen = asOnGpu.reduce((all, matrix) => all.multiply(matrix))
  expect(new Vector3().applyMatrix4(seen).toArray()).toEqual(near([0.1, 0.2, -4.7]))
  expect(matrices).toEqual(before)
})

test('a hook that updates world matrices in mid-draw leaves all shifted, and afterwards all is back', () => {
  const { renderer, scene, camera, mesh } = farScene()
  const sky = new HemisphereLight()
  const sun = placed(new DirectionalLight(), [0, 9, 0])
  placed(sun.target, [4, 0, 0])
  const hidden = Object.assign(placed(new Object3D(), [5, 0, 0]), { visible: false })
  const empty = placed(new Object3D(), [6, 0, 0])
  const frozen = Object.assign(new Group().add(empty), { visible: false })
  scene.add(sky, sun, hidden, frozen).updateMatrixWorld()
  sun.target.updateMatrixWorld()
  freezeMatrices(frozen)
  const all = [camera, mesh, sun.target, hidden, empty]
  const offsets = [
    [1, 2, 3],
    [1, 2, -2],
    [4, 0, 0],
    [5, 0, 0],
    [6, 0, 0],
  ]
  let seen = null
  mesh.onBeforeRender = () => {
    scene.updateMatrixWorld(true)
    for (const object of [...all, sky]) object.getWorldPosition(new Vector3())
    seen = [...all, sky].map(positionOf)
  }

  renderer.render(scene, camera)
  expect(seen).toEqual([...offsets, [0, 1, 0]])
  expect(new Vector3().applyMatrix4(mesh.modelViewMatrix).toArray()).toEqual(near([0, 0, -5]))
  expect(all.map(positionOf)).toEqual(offsets.map((offset) => plus(ORIGIN, offset)))
  expect(camera.matrixWorldInverse).toEqual(camera.matrixWorld.clone().invert())
})

test.each([
  ['the same camera', (camera) => camera],
  ['a camera in world coordinates', () => placed(new PerspectiveCamera(), [1, 2, 3])],
  [
    "a camera placed from the first one's matrix, as a mirror's is",
    (camera) => new PerspectiveCamera().translateX(1).translateY(2).translateZ(positionOf(camera)[2]),
  ],
])('a drawing in the middle of another sees the same with %s', (_, innerCameraOf) => {
  const { renderer, scene, camera, mesh } = farScene()
  const seen = []
  let isInside = false
  mesh.onBeforeRender = () => {
    if (isInside) return
    isInside = true
    renderer.render(scene, innerCameraOf(camera))
  }
  mesh.onAfterRender = () => seen.push(new Vector3().applyMatrix4(mesh.modelViewMatrix).toArray())
  renderer.render(scene, camera)
  expect(seen).toEqual([near([0, 0, -5]), near([0, 0, -5])])
})

test("OutlinePass looks up an object's depth where the object is on the screen", () => {
  const { renderer, scene, camera, mesh } = farScene()
  const outline = new OutlinePass(new Vector2(32, 32), scene, camera, [mesh])
  const lookUps = []
  mesh.onAfterRender = () => {
    const asOnGpu = [outline.textureMatrix, mesh.matrixWorld].map(({ elements }) => Float32Array.from(elements))
    const [toTexture, toWorld] = asOnGpu.map((elements) => new Matrix4().fromArray(elements))
    lookUps.push(new Vector3().applyMatrix4(toWorld).applyMatrix4(toTexture).toArray().slice(0, 2))
  }
  outline.render(renderer, null, new WebGLRenderTarget(32, 32))
  expect(lookUps).toEqual([near([0.5, 0.5])])
})
