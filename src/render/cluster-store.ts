import { Box3, type BufferGeometry, InstancedMesh, type Mesh, Sphere } from 'three'
import type { Cluster } from '../format/detail.ts'
import { union } from '../format/space.ts'
import type { DetailHandle } from '../streaming/handles.ts'
import type { DisposeScope } from '../tasks/dispose-scope.ts'
import type { Scheduler, TaskOptions } from '../tasks/scheduler.ts'
import { createSharedValues } from '../tasks/shared-resources.ts'
import { unlessAborted } from '../tasks/unless-aborted.ts'
import type { Model } from './model/model.ts'
import type { WarmUp } from './warm-up.ts'

/** The clusters that are in memory. A zone's close-up and its visual-only copy share theirs, so one takes over from the other unseen. */
export interface ClusterStore {
  /** Has the meshes of a cluster show whichever level it has, until `scope` ends. */
  take(key: string, cluster: Cluster, members: Model['clusters'][number], scope: DisposeScope): DetailHandle
  /** By how many levels a mesh is coarser than it was exported. */
  levelsDownOf(mesh: Mesh): number
}

/** The meshes of a shared geometry or of a level, in order. */
export type FetchGeometries = (
  file: string,
  scope: DisposeScope,
  priority?: TaskOptions['priority'],
) => Promise<BufferGeometry[]>

interface SharedCluster extends DetailHandle {
  meshes: Map<Mesh, { slot: number; base: BufferGeometry }>
  /** By slot. Null at the base. */
  geometries: BufferGeometry[] | null
  levelsDown: number
}

/** The mesh's bounding sphere fits only its coarsest level, so it is replaced by one that fits all levels. */
function boundByPatches(mesh: InstancedMesh, { patches }: Cluster): void {
  const { min, max } = union(patches.map(({ box }) => box))
  const sphere = new Box3().setFromArray([...min, ...max]).getBoundingSphere(new Sphere())
  mesh.boundingSphere = sphere.applyMatrix4(mesh.matrixWorld.clone().invert())
}

export function createClusterStore(
  fetchGeometries: FetchGeometries,
  scheduler: Scheduler,
  warmUp: WarmUp,
): ClusterStore {
  const clusters = createSharedValues<SharedCluster>(() => {})
  const clusterOf = new WeakMap<Mesh, SharedCluster>()

  function share({ baseError, levels }: Cluster): SharedCluster {
    function show(geometries: BufferGeometry[] | null, file?: string): void {
      shared.geometries = geometries
      shared.levelsDown = levels.length - 1 - levels.findLastIndex((level) => level.file === file)
      for (const [mesh, { slot, base }] of shared.meshes) mesh.geometry = geometries?.[slot] ?? base
    }
    const meshIn = (slot: number): Mesh | undefined => [...shared.meshes].find(([, each]) => each.slot === slot)?.[0]
    const shared: SharedCluster = {
      isImage: false,
      baseError,
      levels: levels.map((level) => ({ ...level, key: level.file })),
      meshes: new Map(),
      geometries: null,
      levelsDown: levels.length,
      async load({ file }, scope, options) {
        const geometries = await unlessAborted(fetchGeometries(file, scope, options.priority), options.signal)
        await scheduler.run(warmUp.upload(geometries, meshIn), options)
        return () => show(geometries, file)
      },
      showBase: () => show(null),
    }
    return shared
  }

  return {
    take(key, cluster, members, scope) {
      const shared = clusters.take(key, scope, () => share(cluster))
      for (const { mesh, slot } of members) {
        if (mesh instanceof InstancedMesh) boundByPatches(mesh, cluster)
        shared.meshes.set(mesh, { slot, base: mesh.geometry })
        clusterOf.set(mesh, shared)
        mesh.geometry = shared.geometries?.[slot] ?? mesh.geometry
        scope.add(() => shared.meshes.delete(mesh))
      }
      return shared
    },
    levelsDownOf: (mesh) => clusterOf.get(mesh)?.levelsDown ?? 0,
  }
}
