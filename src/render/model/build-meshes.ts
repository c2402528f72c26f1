import {
  type BufferGeometry,
  InstancedBufferAttribute,
  InstancedMesh,
  Line,
  LineSegments,
  type Material,
  Mesh,
  Points,
  SkinnedMesh,
} from 'three'
import { arrayAt, type ModelPayload, type PackedMaterial, type PackedNode, unbatch } from '../../decode/payload.ts'
import type { DisposeScope } from '../../tasks/dispose-scope.ts'
import type { Task } from '../../tasks/scheduler.ts'
import { LazyMesh } from '../objects/lazy-mesh.ts'
import { limitRaycasts, raycastBlockout, raycastIfVisible } from '../scene/raycast.ts'
import { buildGeometries, sphereOf } from './build-geometries.ts'
import { bakedInfoOf, type ModelMaterials } from './materials.ts'

/** Lines and points are made and used as meshes are. */
const MESHES = { Mesh, SkinnedMesh, Points, Line, LineSegments } as unknown as Record<string, typeof Mesh>

/** What three picks a program by, besides the material. A material that served two kinds would switch between draws. */
function programKindOf(node: PackedNode, geometry: BufferGeometry): string {
  const isInstanced = node.instances !== undefined
  const hasInstanceColours = node.instances?.colours !== undefined
  const morphTargets = geometry.morphAttributes.position?.length
  return [node.type, isInstanced, hasInstanceColours, morphTargets, geometry.attributes.color?.itemSize].join()
}

/** Builds a payload's geometries, and returns a function that makes the mesh of one of its nodes. */
export function* createMeshBuilder(
  payload: ModelPayload,
  sharedGeometries: ReadonlyMap<string, BufferGeometry>,
  materials: ModelMaterials,
  scope: DisposeScope,
): Task<(node: PackedNode, isMergedObject: boolean) => Mesh> {
  const { attributes, geometries, own } = yield* buildGeometries(payload, sharedGeometries)
  for (const geometry of own) scope.add(() => geometry.dispose())
  const packedMaterials: PackedMaterial[] = []
  for (const packed of unbatch(payload.materials)) {
    packedMaterials.push(packed)
    yield
  }
  /** By the material's index, and then by the kind of program. */
  const made = new Map<number, Map<string, Material>>()
  const ofMergedObjects = new Map<number, Material>()

  function materialOf(node: PackedNode, geometry: BufferGeometry, isMergedObject: boolean): Material {
    const index = node.material as number
    const byProgram = made.get(index) ?? new Map<string, Material>()
    const key = programKindOf(node, geometry)
    // A change to a merged object's material must reach the instances that draw it.
    const leader = node.instances && ofMergedObjects.get(index)
    const material =
      byProgram.get(key) ?? (leader ? materials.derive(leader) : materials.create(packedMaterials[index]))
    made.set(index, byProgram.set(key, material))
    if (isMergedObject) ofMergedObjects.set(index, material)
    return material
  }

  function createMesh({ type, instances, sphere }: PackedNode, geometry: BufferGeometry, material: Material): Mesh {
    if (!instances) return new MESHES[type](geometry, material)
    const mesh = new InstancedMesh(geometry, material, 0)
    mesh.instanceMatrix = new InstancedBufferAttribute(arrayAt(payload.buffer, instances.matrices), 16)
    mesh.count = mesh.instanceMatrix.count
    if (instances.colours !== undefined) mesh.instanceColor = attributes[instances.colours] as InstancedBufferAttribute
    if (!sphere) mesh.computeBoundingSphere()
    scope.add(() => mesh.dispose())
    return mesh
  }

  return (node, isMergedObject) => {
    const geometry = geometries[node.geometry as number]
    const material = materialOf(node, geometry, isMergedObject)
    const mesh = isMergedObject ? new LazyMesh(geometry, material) : createMesh(node, geometry, material)
    if (node.sphere) (mesh as InstancedMesh | SkinnedMesh).boundingSphere = sphereOf(node.sphere)
    materials.addMesh(mesh)
    const { shader } = bakedInfoOf(packedMaterials[node.material as number])
    if (shader === 'sky' || shader === 'backdrop') {
      mesh.frustumCulled = false
      // Much of a skybox is cut away by its shader, which a ray cannot know, and a ray into the sky should hit nothing.
      limitRaycasts(mesh, () => false)
      return mesh
    }
    mesh.raycast = shader === 'blockout' ? raycastBlockout : raycastIfVisible
    // A shadow map cannot be see-through, so glass and water cast none.
    mesh.castShadow = !material.transparent || (material.opacity === 1 && !shader)
    mesh.receiveShadow = true
    return mesh
  }
}
