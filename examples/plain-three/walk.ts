import source from 'virtual:seamwalk'
import { createPhysics, player } from 'seamwalk/rapier'
import { ambience, createWorld, loadingOverlay } from 'seamwalk/three'
import { PerspectiveCamera, Scene, Timer, WebGLRenderer } from 'three'
import { wind } from './wind.ts'

const renderer = new WebGLRenderer({ antialias: true })
renderer.setSize(innerWidth, innerHeight)
document.body.append(renderer.domElement)
const scene = new Scene()
const camera = new PerspectiveCamera(60, innerWidth / innerHeight, 0.1, 20_000)

// The world loads and draws its start while Rapier downloads.
const physics = import('@dimforge/rapier3d-compat').then(async ({ default: rapier }) => {
  await rapier.init()
  return createPhysics(rapier)
})
const plugins = [player(), ambience(), loadingOverlay(), wind('Foliage')]
const world = createWorld({ source, renderer, scene, camera, physics, plugins, expose: true })
const timer = new Timer()
renderer.setAnimationLoop(() => {
  world.update(timer.update().getDelta())
  renderer.render(scene, camera)
})
