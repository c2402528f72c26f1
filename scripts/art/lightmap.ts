// Traces a lightmap: the light of some lamps, with soft shadows, and its bounces off the vertex colours.
import sharp, { type Sharp } from 'sharp'
import { type BufferGeometry, Color, DoubleSide, MathUtils, Ray, type Vector2, Vector3 } from 'three'
import { MeshBVH, SAH } from 'three-mesh-bvh'
import type { Vec3 } from '../../src/format/space.ts'
import { type Atlas, type Chart, PADDING, unwrap } from './lightmap-charts.ts'
import { seeded } from './nature.ts'

export interface Lamp {
  at: Vec3
  colour: string
  candela: number
  /** The larger it is, the softer its shadows. */
  radius: number
}

export interface LightmapOptions {
  texelsPerMetre: number
  width: number
  /** The light that white stands for: the lightmap's `intensity` in world.json. */
  white: number
}

const BOUNCES = 3
const SHADOW_RAYS = 12
/** Bounced light is smooth, so each texel casts few rays, and shares them with those this near in its chart. */
const BLUR = 4
const RAYS_PER_BLUR = 500
const MOST_RAYS = 40

interface Tracer {
  bvh: MeshBVH
  geometry: BufferGeometry
  atlas: Atlas
  random(): number
}

/** Calls `visit` with each texel's number in the image, and its place. That is a little off the surface, and off its edges. */
function forEachTexel(chart: Chart, width: number, visit: (texel: number, point: Vector3) => void): void {
  const point = new Vector3()
  for (let row = 0; row < chart.rows; row++) {
    for (let column = 0; column < chart.columns; column++) {
      point.copy(chart.origin).addScaledVector(chart.normal, 0.004)
      point.addScaledVector(chart.right, MathUtils.clamp(column, 0.3, chart.columns - 1.3))
      point.addScaledVector(chart.down, MathUtils.clamp(row, 0.3, chart.rows - 1.3))
      visit((chart.y + row) * width + chart.x + column, point)
    }
  }
}

function onSphere(random: () => number, into: Vector3): Vector3 {
  return into.setFromSphericalCoords(1, Math.acos(2 * random() - 1), 2 * Math.PI * random())
}

/** The share of a lamp that a point sees. Only where the first rays disagree are the rest cast. */
function visibility({ bvh, random }: Tracer, point: Vector3, centre: Vector3, radius: number): number {
  const ray = new Ray(point)
  const aside = new Vector3()
  let clear = 0
  for (let cast = 0; cast < SHADOW_RAYS; cast++) {
    if (cast === 2 && clear !== 1) return clear / 2
    if (cast % 2) aside.negate()
    else onSphere(random, aside)
    const distance = ray.direction.copy(centre).addScaledVector(aside, radius).sub(point).length()
    ray.direction.normalize()
    if (!bvh.raycastFirst(ray, DoubleSide, 0, distance)) clear++
  }
  return clear / SHADOW_RAYS
}

function directLight(tracer: Tracer, lamps: Lamp[]): Float32Array {
  const { charts, width, height } = tracer.atlas
  const light = new Float32Array(width * height * 3)
  const toLamp = new Vector3()
  for (const { at, colour, candela, radius } of lamps) {
    const centre = new Vector3(...at)
    const rgb = new Color(colour).toArray()
    for (const chart of charts) {
      forEachTexel(chart, width, (texel, point) => {
        const squared = toLamp.subVectors(centre, point).lengthSq()
        const facing = toLamp.normalize().dot(chart.normal)
        if (facing <= 0) return
        const received = (candela * facing * visibility(tracer, point, centre, radius)) / (Math.PI * (squared + 0.6))
        for (let c = 0; c < 3; c++) light[3 * texel + c] += rgb[c] * received
      })
    }
  }
  return light
}

/** For each texel, the texels that its rays hit, or -1. They are cast once, and serve every bounce. */
function castRays({ bvh, atlas, random }: Tracer): Map<number, Int32Array> {
  const { charts, width, height } = atlas
  const hits = new Map<number, Int32Array>()
  const ray = new Ray()
  for (const chart of charts) {
    const sharing = Math.min(chart.columns, 2 * BLUR + 1) * Math.min(chart.rows, 2 * BLUR + 1)
    const count = Math.min(MOST_RAYS, Math.ceil(RAYS_PER_BLUR / sharing))
    function cast(): number {
      // A point on a sphere that touches the surface: directions are then as likely as their cosine.
      onSphere(random, ray.direction).add(chart.normal).normalize()
      const hit = bvh.raycastFirst(ray, DoubleSide)
      if (!hit?.face || hit.face.normal.dot(ray.direction) > 0) return -1
      const { x, y } = hit.uv1 as Vector2
      return Math.floor(y * height) * width + Math.floor(x * width)
    }
    forEachTexel(chart, width, (texel, point) => {
      ray.origin.copy(point)
      hits.set(texel, Int32Array.from({ length: count }, cast))
    })
  }
  return hits
}

/** Averages each texel with those of its chart within `reach`, and fills the padding from the chart's edge. */
function blurred(light: Float32Array, { charts, width }: Atlas, reach: number): Float32Array {
  const result = new Float32Array(light.length)
  for (const { x, y, columns, rows } of charts) {
    for (let row = -PADDING; row < rows + PADDING; row++) {
      for (let column = -PADDING; column < columns + PADDING; column++) {
        const [left, right] = [-reach, reach].map((by) => MathUtils.clamp(column + by, 0, columns - 1))
        const [top, bottom] = [-reach, reach].map((by) => MathUtils.clamp(row + by, 0, rows - 1))
        const share = 1 / ((right - left + 1) * (bottom - top + 1))
        const to = 3 * ((y + row) * width + x + column)
        for (let j = y + top; j <= y + bottom; j++) {
          for (let i = 3 * (j * width + x + left); i < 3 * (j * width + x + right + 1); i++)
            result[to + (i % 3)] += share * light[i]
        }
      }
    }
  }
  return result
}

function albedoOf({ geometry, atlas }: Tracer): Float32Array {
  const albedo = new Float32Array(atlas.width * atlas.height * 3)
  for (const chart of atlas.charts) {
    const colour = new Color().fromBufferAttribute(geometry.attributes.color, chart.firstVertex)
    forEachTexel(chart, atlas.width, (texel) => colour.toArray(albedo, 3 * texel))
  }
  return albedo
}

/** Gives a geometry with no index its second UV set, and returns the image of the light on it. */
export function traceLightmap(
  geometry: BufferGeometry,
  lamps: Lamp[],
  { texelsPerMetre, width, white }: LightmapOptions,
): Sharp {
  const atlas = unwrap(geometry, texelsPerMetre, width)
  // The tree gives the geometry an index, so it gets a copy.
  const tracer = {
    bvh: new MeshBVH(geometry.clone(), { strategy: SAH, targetLeafSize: 4 }),
    geometry,
    atlas,
    random: seeded(1),
  }
  const direct = directLight(tracer, lamps)
  const albedo = albedoOf(tracer)
  const hits = castRays(tracer)
  let light = direct
  for (let bounce = 0; bounce < BOUNCES; bounce++) {
    const gathered = new Float32Array(light.length)
    for (const [texel, seen] of hits) {
      for (const hit of seen) {
        for (let c = 0; c < 3 && hit >= 0; c++)
          gathered[3 * texel + c] += (light[3 * hit + c] * albedo[3 * hit + c]) / seen.length
      }
    }
    light = blurred(gathered, atlas, BLUR).map((bounced, i) => bounced + direct[i])
  }
  const smooth = blurred(light, atlas, 1)
  const bytes = new Uint8ClampedArray(smooth.length)
  const colour = new Color()
  for (let i = 0; i < bytes.length; i += 3)
    colour
      .fromArray(smooth, i)
      .multiplyScalar(1 / white)
      .convertLinearToSRGB()
      .multiplyScalar(255)
      .toArray(bytes, i)
  return sharp(bytes, { raw: { width, height: atlas.height, channels: 3 } })
}
