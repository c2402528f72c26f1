// What a model can be refined with. A model holds the coarsest level of each cluster and a preview of each large image.
import { type AssetRef, memoryOf } from './manifest.ts'
import type { Box } from './space.ts'

/** A part of the surface on which a cluster or an image is seen. */
export interface SurfacePatch {
  box: Box
  /** Square metres. */
  area: number
  /** Turns a level's `error` into metres. For an image, it is the metres that the image's longer side covers. */
  scale: number
}

/** One version of a cluster or of an image. */
export interface Level {
  file: string
  bytes: number
  /** Bytes on the GPU. */
  memory: number
  /** How far it may be off, in the units of `SurfacePatch.scale`. For an image it is one texel: 1 / its longer side. */
  error: number
}

/** A cluster or an image that has finer levels than the model holds. */
export interface Refinable {
  /** The error of what the model holds. */
  baseError: number
  /** Coarsest first. The last is the model as exported. */
  levels: Level[]
  patches: SurfacePatch[]
}

/** Meshes that change level together. A level's file has one mesh for each, in the order of their slots. */
export type Cluster = Refinable

/** How an image's files are decoded. */
export interface ImageEncoding {
  /** Only in format 2. Unless it is KTX2, each file is opaque, with the alpha as a grey picture below the colour. */
  stacked?: true
  /**
   * Its alpha says how much of a texel is seen, and so weighs the colours in its mipmaps. In other images it does not,
   * since an opaque material shows the colour under any alpha.
   */
  isSeeThrough?: true
  /** Its alpha is tested against this, from 0 to 1, so its mipmaps must keep the share of texels that pass. */
  cutoff?: number
}

/** An image of a model. `file` is its full size, by which materials name it. */
export interface ModelImage extends ImageEncoding {
  file: string
  /** Set on a large image. `preview` is a tiny PNG in base64, or before format 3 a WebP. */
  streamed?: Refinable & { preview: string }
}

/** It is in the extras of a model's scene. */
export interface ModelDetail {
  clusters: Cluster[]
  images: ModelImage[]
}

export const refinablesOf = ({ clusters, images }: ModelDetail): Refinable[] => [
  ...clusters,
  ...images.flatMap(({ streamed }) => streamed ?? []),
]

const sumOf = (amounts: Map<string, number>): number => [...amounts.values()].reduce((sum, each) => sum + each, 0)

/** The download and the GPU bytes of a model with some of its levels. Those with one `key`, or else one file, count once. */
export function costWith(
  asset: AssetRef,
  levels: readonly (Level & { key?: string })[],
): Pick<Level, 'bytes' | 'memory'> {
  // In format 1, the model's own download includes its large images.
  const fetched = levels.filter(({ file }) => !asset.shared[file])
  return {
    bytes: asset.bytes + sumOf(new Map(fetched.map(({ file, bytes }) => [file, bytes]))),
    memory: memoryOf(asset) + sumOf(new Map(levels.map(({ key, file, memory }) => [key ?? file, memory]))),
  }
}

/** The bytes of an image on the GPU, with its mipmaps. */
export function memoryOfImage(width: number, height: number, bytesPerTexel: number): number {
  // A block format stores even its smallest mipmaps as whole blocks.
  const least = bytesPerTexel < 4 ? 4 : 1
  let bytes = 0
  for (let level = 0; Math.max(width, height) >> level > 0; level++) {
    bytes += Math.max(least, width >> level) * Math.max(least, height >> level) * bytesPerTexel
  }
  return bytes
}
