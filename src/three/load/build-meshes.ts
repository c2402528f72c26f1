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
import { deriveMaterial } from '../webgl/material-patches.ts'
import { ignoreMapUnlessCutOut, LazyMesh } from '../webgl/objects.ts'
import { limitRaycasts, raycastBlockout, raycastIfVisible } from '../webgl/raycast.ts'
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
): Task<(node: PackedNode, chunk: Chunk, isDormant: boolean) => Mesh> {
  const { attributes, geometries, own } = yield* buildGeometries(payload, pieces)
  for (const geometry of own) scope.add(() => geometry.dispose())
  const packedMaterials: PackedMaterial[] = []
  for (const packed of unbatch(payload.materials)) {
    packedMaterials.push(packed)
    yield
  }
  const materialSets = new Map<string, MaterialSet>()
  /** The materials of dormant objects, by material and chunk. */
  const dormantMaterials = new Map<string, Material>()

  /** Dormant objects come first in their chunk. A change to the material of one must reach the instances that draw it. */
  function materialOf(node: PackedNode, chunk: Chunk, isDormant: boolean): Material {
    const key = `${node.material} ${chunk.node.id}`
    const ofDormant = dormantMaterials.get(key)
    if (ofDormant && node.instances) {
      const derived = deriveMaterial(ofDormant)
      scope.add(() => derived.dispose())
      return derived
    }
    const material = materials.create(packedMaterials[node.material as number], chunk.range)
    if (isDormant) dormantMaterials.set(key, material)
    return material
  }

  /** A material is made once for each chunk, since each fades by itself, and for each kind of program. */
  function materialSetOf(node: PackedNode, geometry: BufferGeometry, chunk: Chunk, isDormant: boolean): MaterialSet {
    const key = `${node.material} ${chunk.node.id} ${programKindOf(node, geometry)}`
    const known = materialSets.get(key)
    if (known) return known
    const material = materialOf(node, chunk, isDormant)
    // three's shared depth material would pick its program by whatever happened to be drawn before it.
    const set = { material, depth: new MeshDepthMaterial(), distance: new MeshDistanceMaterial() }
    for (const depthMaterial of [set.depth, set.distance]) {
      ignoreMapUnlessCutOut(depthMaterial)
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

  return (node, chunk, isDormant) => {
    const geometry = geometries[node.geometry as number]
    const { material, depth, distance } = materialSetOf(node, geometry, chunk, isDormant)
    const mesh = isDormant ? new LazyMesh(geometry, material) : createMesh(node, geometry, material)
    if (node.sphere) (mesh as InstancedMesh | SkinnedMesh).boundingSphere = sphereOf(node.sphere)
    const { shader } = bakedInfoOf(packedMaterials[node.material as number])
    if (shader === 'sky' || shader === 'backdrop') {
      mesh.frustumCulled = false
      // Much of a skybox is cut away by its shader, which a ray cannot know, and a ray into the sky should hit nothing.
      limitRaycasts(mesh, () => false)
      return mesh
    }
    mesh.raycast = shader === 'blockout' ? raycastBlockout : raycastIfVisible
    mesh.customDepthMaterial = depth
    mesh.customDistanceMaterial = distance
    // A shadow map cannot be see-through, so glass and water cast none.
    mesh.castShadow = !material.transparent || (material.opacity === 1 && !shader)
    mesh.receiveShadow = true
    return mesh
  }
}
