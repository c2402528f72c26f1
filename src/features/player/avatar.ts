import { CapsuleGeometry, Group, Mesh, MeshStandardMaterial } from 'three'
import { characterShape, isVisible } from '../../world/api/index.ts'

/** A capsule with a visor. Its origin is at the feet, and it faces +Z. */
export function createDefaultAvatar(size: { radius: number; height: number }): {
  object: Group
  dispose(): void
} {
  const { radius, height } = characterShape({})
  const body = new Mesh(
    new CapsuleGeometry(radius, height - 2 * radius, 6, 16),
    new MeshStandardMaterial({ color: '#f2703c', roughness: 0.6 }),
  )
  body.position.y = height / 2
  body.castShadow = true
  const visor = new Mesh(
    new CapsuleGeometry(0.11, 0.16, 4, 8),
    new MeshStandardMaterial({ color: '#1d2b3a', roughness: 0.25 }),
  )
  visor.position.set(0, height - 0.33, 0.2)
  visor.rotation.z = Math.PI / 2
  const meshes = [body, visor]
  for (const mesh of meshes) {
    // three's own ignores `visible`, and a hidden avatar is around the camera.
    mesh.raycast = (raycaster, hits) => isVisible(mesh) && Mesh.prototype.raycast.call(mesh, raycaster, hits)
  }
  const object = new Group().add(...meshes)
  object.scale.set(size.radius / radius, size.height / height, size.radius / radius)
  return {
    object,
    dispose() {
      object.removeFromParent()
      for (const { geometry, material } of meshes) {
        geometry.dispose()
        material.dispose()
      }
    },
  }
}
