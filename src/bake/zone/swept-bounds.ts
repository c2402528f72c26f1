import { type Box, union } from '../../format/space.ts'
import { motionOf, sweep } from './clip-motion.ts'
import type { Inventory } from './inventory.ts'
import type { MeshInstance } from './mesh-instance.ts'
import type { SourceNode } from './source-node.ts'

/** The bounds of all the places to which clips take solid meshes. Empty if they move none. */
export function sweptBoundsOf(instances: readonly MeshInstance[], { clips, nodes, placement }: Inventory): Box {
  const solids = instances.filter(({ solid, node }) => solid && !node.getSkin())
  const sweeps = clips.flatMap((clip) => {
    const motion = motionOf(clip, placement)
    const driven = solids.filter(({ node }) => motion.drives(node))
    return driven.map(({ node, bounds }) => sweep(bounds, nodes.get(node) as SourceNode, motion))
  })
  return union(sweeps)
}
