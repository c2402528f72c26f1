// Each zone's ground, painted for the `Ground` material, and the unseen wall that keeps a wader from the deep.
import { BufferAttribute, BufferGeometry, MathUtils } from 'three'
import type { Vec3 } from '../../src/format/space.ts'
import { noise } from '../art/nature.ts'
import { around, CELL, inland, river, slopeAt, trail, vertexHeight } from './land.ts'
import { CAVE_MOUTH, EXTENT, JETTY, PIER, SITES, type Spot, SQUARE, ZONES, zoneAt } from './plan.ts'
import type { Site } from './site.ts'

const { smoothstep } = MathUtils

/** The sea is opaque where it is this deep, so no ground is needed. */
export const SEABED = -3
const WADING = -1.1

export const isSnowy = (x: number, y: number, z: number): boolean => y > 96 + 22 * noise(x / 11, z / 11)

/** How much of a place is trail, sand and rock. The rest is grass. */
export function coverAt(x: number, y: number, z: number): Vec3 {
  const wobble = noise(x / 7, z / 7) - 0.5
  const yards = Math.max(
    around(x, z, [SQUARE.x, SQUARE.z], 17, 23),
    around(x, z, SITES.camp, 4, 8),
    around(x, z, SITES.mill, 6, 10),
  )
  const dirt = Math.max(yards, 1 - smoothstep(trail(x, z).away + wobble * 0.8, 1.1, 2.5))
  const steep = Math.max(smoothstep(slopeAt(x, z) + wobble * 0.25, 0.62, 0.85), smoothstep(y + wobble * 30, 58, 74))
  const beach = 15 + 26 * around(x, z, [-290, 215], 30, 110) + 8 * around(x, z, [290, 200], 20, 70)
  const shore = Math.max(
    1 - smoothstep(inland(x, z) + wobble * 6, beach, beach + 4),
    1 - smoothstep(river(x, z).away, 6.5, 9),
  )
  const dry = 0.22 * smoothstep(noise(x / 46 + 9, z / 46) + wobble * 0.2, 0.45, 0.8)
  const rock = steep * (1 - dirt) * smoothstep(y, 1.5, 3)
  return [dirt, Math.max(shore * (1 - smoothstep(y, 4, 7)), dry) * (1 - dirt - rock), rock]
}

function geometryOf(corners: Vec3[], paint?: (corner: Vec3) => number[]): BufferGeometry {
  const numbers = new Map<string, number>()
  const points: Vec3[] = []
  const indices = corners.map((corner) => {
    if (!numbers.has(String(corner))) numbers.set(String(corner), points.push(corner) - 1)
    return numbers.get(String(corner)) as number
  })
  // With no normals, a glTF surface is shaded flat.
  const geometry = new BufferGeometry().setIndex(indices)
  geometry.setAttribute('position', new BufferAttribute(Float32Array.from(points.flat()), 3))
  const bytes = paint && Uint8Array.from(points.flatMap(paint), (share) => Math.round(255 * share))
  return bytes ? geometry.setAttribute('color', new BufferAttribute(bytes, 4, true)) : geometry
}

/** An upright strip where a triangle crosses the wading depth. It stays under the pier and the jetty. */
function wallIn(triangle: Vec3[]): Vec3[] {
  const ends = triangle.flatMap(([x, y, z], i): Spot[] => {
    const [nx, ny, nz] = triangle[(i + 1) % 3]
    const share = (WADING - y) / (ny - y)
    return y < WADING === ny < WADING ? [] : [[x + (nx - x) * share, z + (nz - z) * share]]
  })
  if (ends.length === 0) return []
  const [[ax, az], [bx, bz]] = ends
  const top = [PIER, JETTY].some(({ x, from }) => Math.abs((ax + bx) / 2 - x) < 2.6 && az > from) ? 1.2 : 30
  const [a, b, c, d]: Vec3[] = [
    [ax, SEABED, az],
    [bx, SEABED, bz],
    [bx, top, bz],
    [ax, top, az],
  ]
  return [a, b, c, a, c, d]
}

export function layGround(site: Site): void {
  const parts = new Map(ZONES.map(({ id }) => [id, { ground: [] as Vec3[], snow: [] as Vec3[], wall: [] as Vec3[] }]))
  const [west, north, width, depth] = EXTENT
  for (let x = west; x < west + width; x += CELL) {
    for (let z = north; z < north + depth; z += CELL) {
      const isMouth = Math.abs(x + 1 - CAVE_MOUTH[0]) < 2 && z + CELL === CAVE_MOUTH[1]
      const [a, b, c, d] = [0, 1, 2, 3].map((i): Vec3 => {
        const [px, pz] = [x + (i >> 1) * CELL, z + (i & 1) * CELL]
        return [px, vertexHeight(px, pz), pz]
      })
      const part = parts.get(zoneAt(x + 1, z + 1))
      if (!part || isMouth || [a, b, c, d].every(([, y]) => y < SEABED)) continue
      for (const triangle of [
        [a, b, c],
        [c, b, d],
      ]) {
        const isSnow = triangle.every((corner) => isSnowy(...corner) && trail(corner[0], corner[2]).away > 1.5)
        part[isSnow ? 'snow' : 'ground'].push(...triangle)
        part.wall.push(...wallIn(triangle))
      }
    }
  }
  function paint([x, y, z]: Vec3): number[] {
    const patches = 0.8 + 0.2 * smoothstep(noise(x / 17, z / 17 + 5), 0.2, 0.7)
    const wet = 0.78 + 0.22 * smoothstep(y, 0.05, 0.45)
    return [...coverAt(x, y, z), (y > 2 ? patches : wet) * (1 - 0.4 * site.shadeAt(x, z))]
  }
  for (const [id, { ground, snow, wall }] of parts) {
    const studio = site.zone(id)
    studio.add('Ground', studio.mesh(geometryOf(ground, paint), studio.material('#7fae4e').setName('Ground')))
    if (snow.length > 0) studio.add('Snow', studio.mesh(geometryOf(snow), studio.material('#f1f4fa').setName('Snow')))
    if (wall.length > 0) studio.add('Deep water-colonly', studio.mesh(geometryOf(wall)))
  }
}
