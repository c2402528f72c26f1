import {
  AnimationMixer,
  Box3,
  NeutralToneMapping,
  PerspectiveCamera,
  PMREMGenerator,
  Scene,
  Sphere,
  Vector3,
  WebGLRenderer,
} from 'three'
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js'
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js'
import { DRACOLoader } from 'three/addons/loaders/DRACOLoader.js'
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js'

let loader = null

/** Draws the attached zone `id`, and then the file that it was baked from, in the same scene. Returns pairs of PNGs. */
export async function compareWithGltfLoader(id, url) {
  const { gl, scene } = window.app.three
  loader ??= new GLTFLoader()
    .setMeshoptDecoder(MeshoptDecoder)
    .setDRACOLoader(new DRACOLoader())
    .setKTX2Loader(new KTX2Loader().detectSupport(gl))
  const Generator = window.app.PMREMGenerator ?? PMREMGenerator
  scene.environment ??= new Generator(gl).fromScene(new RoomEnvironment(), 0, 0.1, 100, { size: 64 }).texture
  const gltf = await loader.loadAsync(url)
  const { content } = window.app.zones[id]
  const ours = ['seamwalk', 'seamwalk lights'].map((name) => scene.getObjectByName(name))
  const { center, radius } = new Box3().setFromObject(gltf.scene, true).getBoundingSphere(new Sphere())
  const camera = new PerspectiveCamera(50, gl.domElement.width / gl.domElement.height, radius / 10, radius * 10)
  const mixer = new AnimationMixer(gltf.scene)
  scene.add(gltf.scene)

  function draw(showOurs, showTheirs) {
    for (const root of ours) root.visible = showOurs
    gltf.scene.visible = showTheirs
    // WebGPURenderer poses a skeleton once in each of its frames.
    gl.updateFrame?.()
    gl.render(scene, camera)
    return gl.domElement.toDataURL().split(',')[1]
  }
  function pair(from) {
    camera.position.copy(center).addScaledVector(new Vector3(...from).normalize(), radius * 1.9)
    camera.lookAt(center)
    return { ours: draw(true, false), theirs: draw(false, true) }
  }
  const still = [pair([0.3, 0.4, 1]), pair([-0.8, 0.5, -0.6])]
  const moving = gltf.animations.map((clip, i) => {
    for (const [each, played] of [
      [mixer, clip],
      [content.mixer, content.animations[i]],
    ]) {
      each.stopAllAction().clipAction(played).play()
      each.setTime(clip.duration * 0.37)
    }
    return pair([0.3, 0.4, 1])
  })
  const empty = draw(false, false)
  const namesIn = (root) => root.getObjectsByProperty('isObject3D', true).flatMap(({ userData }) => userData.name ?? [])
  const names = { ours: namesIn(content.object), theirs: namesIn(gltf.scene) }
  for (const root of ours) root.visible = true
  scene.remove(gltf.scene)
  return { still, moving, empty, names }
}

/** A PNG of a file as a plain glTF viewer shows it. */
export async function drawInPlainViewer(url, position, target) {
  const renderer = new WebGLRenderer()
  renderer.setSize(innerWidth, innerHeight)
  renderer.toneMapping = NeutralToneMapping
  const scene = new Scene().add((await new GLTFLoader().loadAsync(url)).scene)
  scene.environment = new PMREMGenerator(renderer).fromScene(new RoomEnvironment()).texture
  const camera = new PerspectiveCamera(60, innerWidth / innerHeight)
  camera.position.fromArray(position)
  camera.lookAt(...target)
  renderer.render(scene, camera)
  return renderer.domElement.toDataURL().split(',')[1]
}
