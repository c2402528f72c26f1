import type { Box } from '../../format/space.ts'
import { motionOf, sweep } from './clip-motion.ts'
import type { Inventory } from './inventory.ts'
import type { MeshInstance } from './mesh-instance.ts'
import type { SourceNode } from './source-node.ts'

/** For each solid mesh and each clip that moves it, the bounds of all the places that it is taken to. */
export function sweptBoundsOf(instances: readonly MeshInstance[], { clips, nodes, placement }: Inventory): Box[] {
  const solids = instances.filter(({ solid, node }) => solid && !node.getSkin())
  return clips.flatMap((clip) => {
    const motion = motionOf(clip, placement)
    const driven = solids.filter(({ node }) => motion.drives(node))
    return driven.map(({ node, bounds }) => sweep(bounds, nodes.get(node) as SourceNode, motion))
  })
}
