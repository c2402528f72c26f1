import { type Document, type Node, Primitive } from '@gltf-transform/core'
import { BakeError } from '../bake-error.ts'
import { LIMITS } from '../limits.ts'
import { isSurface } from '../mesh/geometry.ts'
import { tagsOf } from '../zone/annotate.ts'
import { instancingOf } from '../zone/instances.ts'
import { rootsOf } from '../zone/source-node.ts'

const KINDS = ['nodes', 'meshes', 'triangles'] as const

/** What a file places, counting every instance. */
export type Counts = Record<(typeof KINDS)[number], number>

function trianglesOf(primitive: Primitive): number {
  const corners = (primitive.getIndices() ?? primitive.getAttribute('POSITION'))?.getCount() ?? 0
  if (!isSurface(primitive)) return 0
  return primitive.getMode() === Primitive.Mode.TRIANGLES ? Math.floor(corners / 3) : corners - 2
}

/** Without its prefabs. */
export function countsOf(document: Document): Counts {
  const counts = { nodes: document.getRoot().listNodes().length, meshes: 0, triangles: 0 }
  function visit(node: Node): void {
    if (tagsOf(node).role === 'noimp') return
    const copies = instancingOf(node)?.listAttributes()[0]?.getCount() ?? 1
    for (const primitive of node.getMesh()?.listPrimitives() ?? []) {
      counts.meshes += copies
      counts.triangles += copies * trianglesOf(primitive)
    }
    node.listChildren().forEach(visit)
  }
  rootsOf(document).forEach(visit)
  return counts
}

export function addCounts(counts: Counts, more: Counts, times: number): void {
  for (const kind of KINDS) counts[kind] += more[kind] * times
}

/** `prefab` names the one that was added last. */
export function refuseIfTooMany(counts: Counts, label: string, prefab?: string): void {
  const kind = KINDS.find((each) => counts[each] > LIMITS[each])
  if (!kind) return
  const amount = `over ${LIMITS[kind]} ${kind}`
  throw new BakeError(
    prefab === undefined
      ? `${label} places ${amount}, which is the limit. Export it as several files.`
      : `${label} has ${amount} with its prefabs, which is the limit. Place fewer of "${prefab}".`,
  )
}
