import source from 'virtual:seamwalk'
import { navigation } from 'seamwalk/navigation'
import { createPhysics, player } from 'seamwalk/rapier'
import { ambience, createWorld, loadingOverlay } from 'seamwalk/three'
import { PerspectiveCamera, Scene, Timer, WebGLRenderer } from 'three'
import { clickToWalk } from './click-to-walk.ts'
import { gate } from './gate.ts'
import { patrols } from './patrols.ts'

const renderer = new WebGLRenderer({ antialias: true })
renderer.setSize(innerWidth, innerHeight)
document.body.append(renderer.domElement)
const scene = new Scene()
const camera = new PerspectiveCamera(50, innerWidth / innerHeight, 0.1, 5000)

const physics = import('@dimforge/rapier3d-compat').then(async ({ default: rapier }) => {
  await rapier.init()
  return createPhysics(rapier)
})
const nav = navigation()
const plugins = [player(), ambience(), loadingOverlay(), nav, patrols(nav), gate, clickToWalk(nav, camera)]
const world = createWorld({ source, renderer, scene, camera, physics, plugins, expose: true })
const timer = new Timer()
renderer.setAnimationLoop(() => {
  world.update(timer.update().getDelta())
  renderer.render(scene, camera)
})
