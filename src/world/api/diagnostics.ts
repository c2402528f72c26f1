import type { Color, Material, Mesh } from 'three'
import type { Vec3 } from '../../format/space.ts'
import type { ZoneState } from '../../streaming/zones/life-cycle.ts'

/** In bytes. What several zones share counts in each of them. */
export interface ZoneCost {
  /** What it holds on the GPU now. */
  memory: number
  /** What it would hold with every texture at full size and every mesh as exported. */
  fullMemory: number
  fullDownload: number
}

/** A zone's close-up or a mode's scene that is in memory, or on its way. */
export interface ZoneLoad {
  id: string
  state: ZoneState
  /** It is drawn, but has no colliders, and no plugin prepares it. */
  isVisualOnly: boolean
  reason: 'occupied' | 'pinned' | 'neighbour' | 'in view' | 'ahead' | 'mode'
  error: Error | null
  /** Null until it is ready. */
  cost: ZoneCost | null
  /** By how many times its blurriest texture is coarser than the screen calls for. */
  coarseness: number
}

/** How many levels a mesh is below the one that was exported, or else the stand-in that it belongs to. */
export type MeshLevel = number | 'blockout' | 'group' | 'skybox'

/** What streaming is doing, for tools such as the inspector. Answers are worked out when they are asked for. */
export interface Diagnostics {
  /** The most urgent first. */
  loads(): ZoneLoad[]
  /** The megabytes that the world may hold on the GPU. Null until it has opened. */
  budgetMB(): number | null
  /** Where the observers are, the primary one first. */
  observers(): Vec3[]
  /** The zones that are drawn as blockouts. */
  blockouts(): Set<string>
  /** Each streamed mesh that is visible. */
  meshLevels(): Map<Mesh, MeshLevel>
  /** Draws as `material` does, with `colour` mixed into each finished pixel. It needs programs of its own. */
  createColouredMaterial(material: Material, colour: Color): Material
  /** The edges of the zones' colliders, as pairs of packed xyz triples, measured from the store's `origin`. */
  colliderEdges(part: 'static' | 'movable'): Float32Array
  /** Changes whenever the static colliders do. Their edges are slow to read. */
  colliderVersion(): number
}
