import { Vector2 } from 'three'
import type { StoredImage } from '../image/store-images.ts'
import { textureUsesOf, uvMatrixOf } from '../image/texture-uses.ts'
import { areaIn } from '../mesh/geometry.ts'
import { type Sample, valueAt } from '../mesh/sample.ts'
import { groundOf } from '../zone/grounds.ts'
import type { MeshInstance } from '../zone/mesh-instance.ts'
import { createSamplerCache, createTextureSampler } from './texture-sampler.ts'

/** The size in metres of the largest visible feature that the textures have at a point, and vertex colours cannot. */
export type FeatureMeter = (sample: Sample<MeshInstance>) => number

/** The slots that change a surface's look the most, with the least change in their texels that is seen. */
const VISIBLE: Record<string, number> = {
  baseColorTexture: 0.06,
  emissiveTexture: 0.06,
  lightmapTexture: 0.06,
  normalTexture: 0.12,
}
const FINEST_FOOTPRINT = 1 / 256

const repeated = (value: number): number => value - Math.floor(value)

export function createFeatureMeter(images: ReadonlyMap<string, StoredImage>): FeatureMeter {
  const cached = createSamplerCache()

  /** As a share of the image. `widest` is the footprint over which a blockout takes the mean. */
  function featureIn(file: string, [u, v]: number[], widest: number, visible: number, hasAlpha = false): number {
    const image = images.get(file)
    if (!image) return 0
    const alphaOf = (alpha: number): number => (hasAlpha ? alpha : 1)
    const sampler = cached(`${file} ${hasAlpha}`, () => createTextureSampler(image.readThumbnail(), false, alphaOf))
    function read(footprint: number): Float64Array {
      const texel = new Float64Array(4)
      sampler.addTo(texel, repeated(u), repeated(v), footprint)
      return texel
    }
    const mean = read(Math.min(1, widest))
    for (let footprint = Math.min(1, widest) / 2; footprint >= FINEST_FOOTPRINT; footprint /= 2) {
      if (read(footprint).some((value, c) => Math.abs(value - mean[c]) > visible)) return footprint
    }
    return 0
  }

  return (sample) => {
    const { geometry, material, matrix } = sample.on
    const area =
      areaIn(geometry.attributes.POSITION, geometry.indices, sample.triangle) * matrix.getMaxScaleOnAxis() ** 2
    let largest = 0
    for (const { texture, info, slot, semantic, repeat } of textureUsesOf(material)) {
      if (!(slot in VISIBLE && semantic in geometry.attributes)) continue
      const side = Math.sqrt(areaIn(geometry.attributes[semantic], geometry.indices, sample.triangle)) * repeat
      const at = new Vector2().fromArray(valueAt(sample, semantic)).applyMatrix3(uvMatrixOf(info))
      const hasAlpha = slot === 'baseColorTexture' && material?.getAlphaMode() !== 'OPAQUE'
      const feature = featureIn(texture.getURI(), at.toArray(), side, VISIBLE[slot], hasAlpha)
      if (feature > 0) largest = Math.max(largest, (feature * Math.sqrt(area)) / side)
    }
    const { layers = [], tile = 0 } = groundOf(material) ?? {}
    for (const { file } of layers) {
      largest = Math.max(largest, featureIn(file, sample.weights, 1, VISIBLE.baseColorTexture) * tile)
    }
    return largest
  }
}
