// A plain three.js app that looks down on a field of objects, and lets the benchmark change them.
import rapier from '@dimforge/rapier3d-compat'
import { createPhysics } from 'seamwalk/rapier'
import { createWorld, type World } from 'seamwalk/three'
import { HemisphereLight, type Object3D, PerspectiveCamera, Scene, WebGLRenderer } from 'three'
import { announce } from './layout.ts'

declare global {
  interface Window {
    field: { world: World; objects(): Object3D[] }
  }
}

const query = new URLSearchParams(location.search)
const renderer = new WebGLRenderer()
renderer.setSize(innerWidth, innerHeight)
document.getElementById('app')?.append(renderer.domElement)
const scene = new Scene().add(new HemisphereLight('#fff', '#444', 3))
const camera = new PerspectiveCamera(60, innerWidth / innerHeight, 0.1, 2000)
camera.position.set(0, 10, 38)
camera.lookAt(0, 0, 10)

if (query.has('physics')) await rapier.init()
const world = createWorld({
  ...{ source: query.get('world') as string, renderer, scene, camera },
  physics: query.has('physics') ? createPhysics(rapier) : undefined,
  memoryMB: query.has('memoryMB') ? Number(query.get('memoryMB')) : undefined,
})
renderer.setAnimationLoop(() => {
  world.update(1 / 60)
  renderer.render(scene, camera)
})

function objects(): Object3D[] {
  const found: Object3D[] = []
  scene.traverse((object) => 'number' in object.userData && found.push(object))
  return found
}

function goTo(x: number): Promise<void> {
  camera.position.x = x
  return world.settled()
}

window.field = { world, objects }
announce({ walkTo: goTo, settled: world.settled })
