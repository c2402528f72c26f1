import {
  type BufferGeometry,
  InstancedBufferAttribute,
  InstancedMesh,
  Line,
  LineLoop,
  LineSegments,
  type Material,
  Mesh,
  MeshDepthMaterial,
  MeshDistanceMaterial,
  Points,
  SkinnedMesh,
} from 'three'
import { arrayAt, type ModelPayload, type PackedMaterial, type PackedNode, unbatch } from '../../decode/payload.ts'
import { limitRaycasts, raycastAsBlockout, raycastOnlyWhileVisible } from '../webgl/objects.ts'
import { buildGeometries, sphereOf } from './build-geometries.ts'
import type { Chunk } from './build-model.ts'
import type { DisposeScope } from './dispose-scope.ts'
import { bakedInfoOf, type MaterialFactory } from './materials.ts'
import type { Task } from './scheduler.ts'

/** Lines and points are made and used as meshes are. */
const MESHES = { Mesh, SkinnedMesh, Points, Line, LineLoop, LineSegments } as unknown as Record<string, typeof Mesh>

interface MaterialSet {
  material: Material
  depth: Material
  distance: Material
}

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
  pieces: ReadonlyMap<string, BufferGeometry>,
  materials: MaterialFactory,
  scope: DisposeScope,
): Task<(node: PackedNode, chunk: Chunk) => Mesh> {
  const { attributes, geometries, own } = yield* buildGeometries(payload, pieces)
  for (const geometry of own) scope.add(() => geometry.dispose())
  const packedMaterials: PackedMaterial[] = []
  for (const packed of unbatch(payload.materials)) {
    packedMaterials.push(packed)
    yield
  }
  const materialSets = new Map<string, MaterialSet>()

  /** A material is made once for each chunk, since each fades by itself, and for each kind of program. */
  function materialSetOf(node: PackedNode, geometry: BufferGeometry, chunk: Chunk): MaterialSet {
    const key = `${node.material} ${chunk.node.id} ${programKindOf(node, geometry)}`
    const known = materialSets.get(key)
    if (known) return known
    const material = materials.create(packedMaterials[node.material as number], chunk.range)
    // three's shared depth material would pick its program by whatever happened to be drawn before it.
    const set = { material, depth: new MeshDepthMaterial(), distance: new MeshDistanceMaterial() }
    for (const depthMaterial of [set.depth, set.distance]) {
      chunk.depthMaterials.push(depthMaterial)
      scope.add(() => depthMaterial.dispose())
    }
    materialSets.set(key, set)
    return set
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

  return (node, chunk) => {
    const geometry = geometries[node.geometry as number]
    const { material, depth, distance } = materialSetOf(node, geometry, chunk)
    const mesh = createMesh(node, geometry, material)
    if (node.sphere) (mesh as InstancedMesh | SkinnedMesh).boundingSphere = sphereOf(node.sphere)
    const { shader } = bakedInfoOf(packedMaterials[node.material as number])
    if (shader === 'sky') {
      mesh.frustumCulled = false
      // Much of its mesh is cut away by the shader, which a ray cannot know.
      limitRaycasts(mesh, () => false)
      return mesh
    }
    if (shader === 'blockout') raycastAsBlockout(mesh)
    else raycastOnlyWhileVisible(mesh)
    mesh.customDepthMaterial = depth
    mesh.customDistanceMaterial = distance
    // A shadow map cannot be see-through, so glass and water cast none.
    mesh.castShadow = !material.transparent || (material.opacity === 1 && !shader)
    mesh.receiveShadow = true
    return mesh
  }
}
