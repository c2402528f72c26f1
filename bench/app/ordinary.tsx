// The ordinary way: GLTFLoader on the main thread, Rapier trimeshes and disposal, with Seamwalk's rule for what to
// prefetch. With ?all, it loads every zone before the first step.
import { useFrame, useThree } from '@react-three/fiber'
import { Physics, type RapierCollider, useRapier } from '@react-three/rapier'
import { useMemo } from 'react'
import { type Group, Mesh, Texture } from 'three'
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'
import { announce, MARGIN, ZONE_SIZE, ZONES } from './layout.ts'
import { query, show } from './shell.tsx'
import { createStroll, follow } from './stroll.ts'

interface Zone {
  loaded?: { scene: Group; colliders: RapierCollider[] }
}

const all = query.has('all')
const loader = new GLTFLoader()
const stroll = createStroll()
const zones = new Map<number, Zone>()
const meshesOf = (scene: Group): Mesh[] =>
  scene.getObjectsByProperty('isMesh', true).filter((each) => each instanceof Mesh)
const allLoaded = (): boolean => [...zones.values()].every((zone) => zone.loaded)

async function settled(): Promise<void> {
  for (let calm = 0; calm < 3; calm = allLoaded() ? calm + 1 : 0) await new Promise(requestAnimationFrame)
}

function Streamer(): null {
  const { world, rapier } = useRapier()
  const scene = useThree((state) => state.scene)
  const [capsule, controller] = useMemo(
    () =>
      [
        world.createCollider(rapier.ColliderDesc.capsule(0.55, 0.3).setTranslation(0, 1.6, 0)),
        world.createCharacterController(0.05),
      ] as const,
    [world, rapier],
  )

  async function load(index: number, zone: Zone): Promise<void> {
    const gltf = await loader.loadAsync(`source/${index}.glb`)
    const colliders = meshesOf(gltf.scene).map((mesh) => {
      mesh.castShadow = mesh.receiveShadow = true
      const { attributes, index: corners } = mesh.geometry.clone().applyMatrix4(mesh.matrixWorld)
      return world.createCollider(
        rapier.ColliderDesc.trimesh(attributes.position.array as Float32Array, Uint32Array.from(corners?.array ?? [])),
      )
    })
    zone.loaded = { scene: gltf.scene, colliders }
  }

  function free({ scene: root, colliders }: NonNullable<Zone['loaded']>): void {
    for (const collider of colliders) world.removeCollider(collider, false)
    for (const { geometry, material } of meshesOf(root.removeFromParent())) {
      geometry.dispose()
      for (const each of [material].flat()) {
        for (const texture of Object.values(each).filter((value) => value instanceof Texture)) {
          texture.dispose()
          ;(texture.image as ImageBitmap).close()
        }
        each.dispose()
      }
    }
  }

  useFrame(({ camera }, seconds) => {
    const { x, y } = capsule.translation()
    const isOccupied = (index: number): boolean => Math.abs(x - index * ZONE_SIZE) <= ZONE_SIZE / 2 + MARGIN
    for (let index = 0; index < ZONES; index++) {
      // Neighbours wait for the first step, so that the first zone has the line to itself.
      const wanted = all || isOccupied(index) || (window.contender && (isOccupied(index - 1) || isOccupied(index + 1)))
      const zone = zones.get(index)
      if (wanted && !zone) void load(index, zones.set(index, {}).get(index) as Zone)
      if (!zone?.loaded) continue
      if (all || isOccupied(index)) scene.add(zone.loaded.scene)
      else zone.loaded.scene.removeFromParent()
      if (!wanted && zones.delete(index)) free(zone.loaded)
    }
    if (window.contender && zones.get(Math.round((x + 1) / ZONE_SIZE))?.loaded) {
      controller.computeColliderMovement(capsule, { x: stroll.step(x, seconds), y: -0.02, z: 0 })
      const moved = controller.computedMovement()
      capsule.setTranslation({ x: x + moved.x, y: y + moved.y, z: 0 })
    }
    follow(camera, x, y - 0.9)
    // In the next frame, as Seamwalk's is: by then the zone has been drawn.
    if (!window.contender && allLoaded()) requestAnimationFrame(() => announce({ walkTo: stroll.walkTo, settled }))
  })
  return null
}

show(
  <Physics>
    <Streamer />
  </Physics>,
)
