import source from 'virtual:seamwalk'
import { createPhysics, player } from 'seamwalk/rapier'
import { createWorld, loadingOverlay, save } from 'seamwalk/three'
import { Color, DirectionalLight, HemisphereLight, PerspectiveCamera, Scene, Timer, WebGLRenderer } from 'three'
import { war } from './war.ts'

const renderer = new WebGLRenderer({ antialias: true })
renderer.setSize(innerWidth, innerHeight)
document.body.append(renderer.domElement)
const sun = new DirectionalLight('white', 2)
sun.position.set(1, 2, 2)
const scene = new Scene().add(sun, new HemisphereLight())
scene.background = new Color('skyblue')
const camera = new PerspectiveCamera(50, innerWidth / innerHeight, 0.1, 5000)

const physics = import('@dimforge/rapier3d-compat').then(async ({ default: rapier }) => {
  await rapier.init()
  return createPhysics(rapier)
})
const plugins = [player(), loadingOverlay(), save({ key: 'village', version: 1 }), war]
const world = createWorld({ source, renderer, scene, camera, physics, plugins, expose: true })
const timer = new Timer()
renderer.setAnimationLoop(() => {
  world.update(timer.update().getDelta())
  renderer.render(scene, camera)
})
