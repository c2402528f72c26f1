import type { FaceRows } from './cube.ts'
import type { ModelDetail } from './detail.ts'
import type { Json } from './json.ts'
import type { Box } from './space.ts'

/** What the bake tells the runtime in the `extras.seamwalkBaked` of a baked model's parts. */
export const BAKED_KEY = 'seamwalkBaked'

/** The material extension in which every lightmap ships, whatever it came in. */
export const LIGHTMAP_EXTENSION = 'MOZ_lightmap'

/** A clip's keys for something other than a transform or a morph. */
export interface PropertyTrack {
  /** The name and the length of the clip. */
  clip: string
  duration: number
  /** For each component of a value, the path to it in three, such as `map.offset.x`. */
  paths: string[]
  /** The paths begin at the node's light or camera, and not at the node. */
  of?: 'Light' | 'Camera'
  times: number[]
  values: number[]
  interpolation: 'STEP' | 'LINEAR' | 'CUBICSPLINE'
}

export interface BakedNode {
  /** The node holds one chunk. Close-up and blockout name their chunks alike. See `ChunkError` for `error`. */
  chunk?: { name: string; bounds: Box; error?: number }
  /** The node's mesh belongs to a cluster: the cluster's index in `ModelDetail`, and the mesh's slot in it. */
  cluster?: [number, number]
  /** The node holds the empties that stand for static objects. They cost nothing per frame. */
  markers?: true
  /** With `markers`: the object id of its first child. The lower ids belong to kept objects. */
  firstMarker?: number
  /** With `markers`: the ids of those of its children whose objects have no mesh that is drawn. */
  emptyIds?: number[]
  /** The object id of a kept object that is solid or merged. If it has several meshes, those have the next `parts` ids. */
  marker?: { index: number; parts: number }
  /** The node holds merged objects, whose meshes are placeholders. The key has had this name since format 2. */
  dormant?: true
  /**
   * On an instanced mesh, says which exported object each instance is. It holds pairs, in rising order: the first
   * instance of a run, and that run's object id, or -1 where the object has no name. A merged mesh has
   * `OBJECT_ID_ATTRIBUTE` instead. Among colliders, only those of kept objects have ids.
   */
  objectRuns?: number[]
  /** On an empty with no name of its own: the object that it stands for, whose named empty is in another cell. */
  cutFrom?: { name: string; properties: Record<string, Json> }
  /** In the collider scene: the node's children make one convex hull, not a triangle mesh. */
  hull?: true
  /** The node is the camera of the cutscene with this name. */
  cutscene?: string
  /** It is invisible until a clip or the app shows it. */
  hidden?: true
  tracks?: PropertyTrack[]
}

export interface BakedPrimitive {
  /** The primitive is a placeholder for the shared geometry in this file. The key is that of format 1. */
  piece?: string
  /** Its positions are multiples of this. Draco's own arithmetic leaves them a little off, and meshes would not meet. */
  step?: number
}

export interface BakedScene {
  detail: ModelDetail
}

/** Only in format 1, which has no `ModelDetail`. */
export interface BakedImage {
  /** A tiny WebP of a large image, in base64, to draw until the image has arrived. */
  preview?: string
}

/** A clip that only a cutscene plays. */
export interface BakedClip {
  cutscene: string
}

/** Four images that vertex colours choose between. Each covers `tile` metres. */
export interface BakedGround {
  layers: ({ file: string } & BakedImage)[]
  tile: number
}

/** Where a material is used. */
export interface MaterialUse {
  /** Null for the skybox or a group, which show many zones. */
  zone: string | null
  level: 'closeup' | 'blockout' | 'skybox'
}

export interface BakedMaterial {
  /** Among a world's shader variants: where the material that it stands for is used. */
  variantOf?: MaterialUse
  /** Which shader a generated material needs, or that of a backdrop. */
  shader?: 'blockout' | 'sky' | 'backdrop'
  /** Set on a layer's sheet of a skybox. */
  isInFront?: true
  /** Set on a face of a skybox, whose positions are then columns, rows and encoded depths. Not before format 3. */
  face?: FaceRows
  ground?: BakedGround
  tracks?: PropertyTrack[]
}

/** `BakedNode.objectRuns`, from the object id of each vertex or instance. */
export function objectRunsOf(ids: ArrayLike<number>): number[] {
  const runs: number[] = []
  for (let i = 0; i < ids.length; i++) {
    if (i === 0 || ids[i] !== ids[i - 1]) runs.push(i, ids[i])
  }
  return runs
}

/** The object id of the run that holds a vertex or an instance. */
export function objectIdAt(runs: ArrayLike<number>, element: number): number {
  let low = 0
  let high = runs.length / 2
  while (high - low > 1) {
    const middle = (low + high) >> 1
    if (runs[middle * 2] <= element) low = middle
    else high = middle
  }
  return runs[low * 2 + 1] ?? -1
}

/** The object ids that some runs name. */
export function objectIdsIn(runs: ArrayLike<number>): Set<number> {
  const ids = new Set<number>()
  for (let i = 1; i < runs.length; i += 2) ids.add(runs[i])
  return ids
}

/** The corners of the triangles whose object id passes a test. */
export function cornersWhere(
  indices: ArrayLike<number>,
  runs: ArrayLike<number>,
  isWanted: (id: number) => boolean,
): number[] {
  const corners: number[] = []
  for (let i = 0; i < indices.length; i += 3) {
    if (isWanted(objectIdAt(runs, indices[i]))) corners.push(indices[i], indices[i + 1], indices[i + 2])
  }
  return corners
}

/** The corners of each object's triangles, by its id. */
export function cornersByObject(indices: ArrayLike<number>, runs: ArrayLike<number>): Map<number, number[]> {
  const byObject = new Map<number, number[]>()
  for (let i = 0; i < indices.length; i += 3) {
    const id = objectIdAt(runs, indices[i])
    const corners = byObject.get(id) ?? []
    if (corners.length === 0) byObject.set(id, corners)
    corners.push(indices[i], indices[i + 1], indices[i + 2])
  }
  return byObject
}
