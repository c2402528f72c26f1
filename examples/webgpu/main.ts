import source from 'virtual:seamwalk'
import { createPhysics, player } from 'seamwalk/rapier'
import { ambience, createWorld, loadingOverlay } from 'seamwalk/three'
import { bloom } from 'three/addons/tsl/display/BloomNode.js'
import { pass } from 'three/tsl'
import { PerspectiveCamera, RenderPipeline, Scene, Timer, WebGPURenderer } from 'three/webgpu'
import { shaders } from './shaders.ts'

const renderer = new WebGPURenderer({ antialias: true })
renderer.setSize(innerWidth, innerHeight)
renderer.shadowMap.enabled = true
document.body.append(renderer.domElement)
const scene = new Scene()
const camera = new PerspectiveCamera(50, innerWidth / innerHeight, 0.1, 5000)
const picture = pass(scene, camera).getTextureNode()
const pipeline = new RenderPipeline(renderer, picture.add(bloom(picture, 0.4, 0.2, 2)))

const physics = import('@dimforge/rapier3d-compat').then(async ({ default: rapier }) => {
  await rapier.init()
  return createPhysics(rapier)
})
const plugins = [player(), ambience(), loadingOverlay(), shaders]
const world = createWorld({ source, renderer, scene, camera, physics, plugins, expose: true })
const timer = new Timer()
renderer.setAnimationLoop(() => {
  world.update(timer.update().getDelta())
  pipeline.render()
})
