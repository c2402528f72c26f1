import source from 'virtual:seamwalk'
import { createPhysics, player } from 'seamwalk/rapier'
import { ambience, createWorld, loadingOverlay, save } from 'seamwalk/three'
import { PerspectiveCamera, Scene, Timer, WebGLRenderer } from 'three'
import { dialogue } from './dialogue.ts'
import { doors } from './doors.ts'
import { minimap } from './minimap.ts'
import { orbitCamera } from './orbit-camera.ts'

const renderer = new WebGLRenderer({ antialias: true })
renderer.setSize(innerWidth, innerHeight)
document.body.append(renderer.domElement)
const scene = new Scene()
const camera = new PerspectiveCamera(50, innerWidth / innerHeight, 0.1, 5000)

const physics = import('@dimforge/rapier3d-compat').then(async ({ default: rapier }) => {
  await rapier.init()
  return createPhysics(rapier)
})
const builtIn = [player({ camera: false }), ambience(), loadingOverlay(), save({ key: 'courtyards', version: 1 })]
const plugins = [...builtIn, orbitCamera, dialogue, minimap, doors]
const world = createWorld({ source, renderer, scene, camera, physics, plugins, expose: true })
const timer = new Timer()
renderer.setAnimationLoop(() => {
  world.update(timer.update().getDelta())
  renderer.render(scene, camera)
})
