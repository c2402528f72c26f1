// The ordinary way: GLTFLoader on the main thread, Rapier trimeshes and disposal, with Seamwalk's rule for what to
// prefetch. With ?all, it loads every zone before the first step. With ?tuned, it does what a careful developer would:
// it loads files that glTF-Transform has optimised, and warms each with compileAsync, and initTexture in a frame each.
import { useFrame, useThree } from '@react-three/fiber'
import { Physics, type RapierCollider, useRapier } from '@react-three/rapier'
import { useMemo } from 'react'
import { type Group, Mesh, Texture, Vector3 } from 'three'
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js'
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js'
import { announce, MARGIN, ZONE_SIZE, ZONES } from './layout.ts'
import { query, show } from './shell.tsx'
import { createStroll, follow } from './stroll.ts'

interface Zone {
  loaded?: { scene: Group; colliders: RapierCollider[] }
}

const all = query.has('all')
const tuned = query.has('tuned')
const folder = query.get('folder') ?? (tuned ? 'optimised' : 'source')
const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder)
const stroll = createStroll()
const zones = new Map<number, Zone>()
const meshesOf = (scene: Group): Mesh[] =>
  scene.getObjectsByProperty('isMesh', true).filter((each) => each instanceof Mesh)
const allLoaded = (): boolean => [...zones.values()].every((zone) => zone.loaded)

const texturesOf = ({ material }: Mesh): Texture[] =>
  Object.values(material).filter((value) => value instanceof Texture)

function worldPositionsOf({ geometry, matrixWorld }: Mesh): Float32Array {
  const { position } = geometry.attributes
  const positions = new Float32Array(position.count * 3)
  const point = new Vector3()
  for (let i = 0; i < position.count; i++)
    point
      .fromBufferAttribute(position, i)
      .applyMatrix4(matrixWorld)
      .toArray(positions, i * 3)
  return positions
}

async function settled(): Promise<void> {
  for (let calm = 0; calm < 3; calm = allLoaded() ? calm + 1 : 0) await new Promise(requestAnimationFrame)
}

function Streamer(): null {
  const { world, rapier } = useRapier()
  const { scene, gl, camera } = useThree()
  const [capsule, controller] = useMemo(
    () =>
      [
        world.createCollider(rapier.ColliderDesc.capsule(0.55, 0.3).setTranslation(0, 1.6, 0)),
        world.createCharacterController(0.05),
      ] as const,
    [world, rapier],
  )

  async function warm(root: Group): Promise<void> {
    await gl.compileAsync(root, camera, scene)
    for (const texture of new Set(meshesOf(root).flatMap(texturesOf))) {
      await new Promise(requestAnimationFrame)
      gl.initTexture(texture)
    }
  }

  async function load(index: number, zone: Zone): Promise<void> {
    const gltf = await loader.loadAsync(`${folder}/${index}.glb`)
    const colliders = meshesOf(gltf.scene).map((mesh) => {
      mesh.castShadow = mesh.receiveShadow = true
      return world.createCollider(
        rapier.ColliderDesc.trimesh(worldPositionsOf(mesh), Uint32Array.from(mesh.geometry.index?.array ?? [])),
      )
    })
    if (tuned) await warm(gltf.scene)
    zone.loaded = { scene: gltf.scene, colliders }
  }

  function free({ scene: root, colliders }: NonNullable<Zone['loaded']>): void {
    for (const collider of colliders) world.removeCollider(collider, false)
    for (const mesh of meshesOf(root.removeFromParent())) {
      mesh.geometry.dispose()
      for (const texture of texturesOf(mesh)) {
        texture.dispose()
        ;(texture.image as ImageBitmap).close()
      }
      for (const material of [mesh.material].flat()) material.dispose()
    }
  }

  useFrame((_, seconds) => {
    const { x, y } = capsule.translation()
    const isOccupied = (index: number): boolean => Math.abs(x - index * ZONE_SIZE) <= ZONE_SIZE / 2 + MARGIN
    for (let index = 0; index < ZONES; index++) {
      // Neighbours wait for the first step, so that the first zone has the bandwidth to itself.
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
