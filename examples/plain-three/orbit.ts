import source from 'virtual:seamwalk'
import { ambience, createWorld } from 'seamwalk/three'
import { PerspectiveCamera, Scene, Timer, WebGLRenderer } from 'three'
import { MapControls } from 'three/addons/controls/MapControls.js'

const renderer = new WebGLRenderer({ antialias: true })
renderer.setSize(innerWidth, innerHeight)
document.body.append(renderer.domElement)
const scene = new Scene()
const camera = new PerspectiveCamera(60, innerWidth / innerHeight, 0.5, 20_000)
camera.position.set(0, 40, 70)
new MapControls(camera, renderer.domElement).update()

const world = createWorld({ source, renderer, scene, camera, plugins: [ambience()], expose: true })
const timer = new Timer()
renderer.setAnimationLoop(() => {
  world.update(timer.update().getDelta())
  renderer.render(scene, camera)
})
