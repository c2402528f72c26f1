import type { Json } from './json.ts'
import type { Box } from './space.ts'

/** What the bake tells the runtime in the `extras.seamwalkBaked` of a baked model's nodes, primitives and images. */
export const BAKED_KEY = 'seamwalkBaked'

export interface BakedNode {
  /** The node holds one chunk. Close-up and blockout name their chunks alike. */
  chunk?: { name: string; bounds: Box }
  /** The node holds the empties that stand for merged objects. They cost nothing per frame. */
  markers?: true
  /**
   * On a merged or instanced mesh, says which exported object each part came from. It holds pairs, in rising order: the
   * first vertex (or instance) of a run, and the index of that run's marker among the children of the `markers` node,
   * or -1 where the object has no name.
   */
  objectRuns?: number[]
  /** On a marker with no name of its own: the object that it stands for, whose named marker is in another cell. */
  cutFrom?: { name: string; properties: Record<string, Json> }
  /** In the collider scene: the node's children make one convex hull, not a triangle mesh. */
  hull?: true
  /** The node is the camera of the cutscene with this name. */
  cutscene?: string
}

export interface BakedPrimitive {
  /** The primitive is a placeholder for the geometry in this file. */
  piece: string
}

export interface BakedImage {
  /** A tiny WebP of a large image, in base64, to draw until the image has arrived. */
  preview?: string
}

/** A clip that only a cutscene plays. */
export interface BakedClip {
  cutscene: string
}

/** Four images that vertex colours choose between. Each covers `tile` metres. */
export interface Ground {
  layers: ({ file: string } & BakedImage)[]
  tile: number
}

export interface BakedMaterial {
  /** Which shader a generated material needs. */
  shader?: 'blockout' | 'sky'
  ground?: Ground
}
