// Where places are built. Everything is given in world coordinates, and lands in the file of the zone that it is in.
import type { Node } from '@gltf-transform/core'
import type { Vec3 } from '../../src/format/space.ts'
import type { Placement } from '../art/model.ts'
import type { Prop } from './buildings.ts'
import { groundAt } from './land.ts'
import { type Spot, zoneAt } from './plan.ts'
import type { Shapes } from './shapes.ts'
import { createStudio, type Studio } from './studio.ts'

export interface Siting extends Omit<Placement, 'at'> {
  /** Default: the ground's height. */
  y?: number
  /** Metres around it in which nothing grows, and the ground is a shade darker. */
  clear?: number
  /** Default: the zone that the spot is in. */
  zone?: string
}

export interface Site {
  readonly zones: ReadonlyMap<string, Studio>
  zone(id: string): Studio
  build(name: string, shapes: Shapes, spot: Spot, siting?: Siting): Node
  /** Builds what is seen and what is solid as two objects, and returns the first. */
  buildProp(name: string, prop: Prop, spot: Spot, siting?: Siting): Node
  place(prefab: string, spot: Spot, siting?: Siting): Node
  /** Keeps a circle free of plants. */
  clear(spot: Spot, radius: number): void
  isClear(x: number, z: number): boolean
  /** Darkens the ground in a circle, as under a tree. */
  shade(spot: Spot, radius: number): void
  /** From 0 to 1, at a vertex of the ground. */
  shadeAt(x: number, z: number): number
}

export const onGround = ([x, z]: Spot, above = 0): Vec3 => [x, groundAt(x, z) + above, z]
export const offset = ([x, z]: Spot, [east, , south]: Vec3): Spot => [x + east, z + south]
/** The turn that points +Z from one spot at another. */
export const towards = (from: Spot, to: Spot): number => Math.atan2(to[0] - from[0], to[1] - from[1])

export function createSite(): Site {
  const zones = new Map<string, Studio>()
  const clearings: [Spot, number][] = []
  const shades = new Map<string, number>()
  const copies = new Map<string, number>()

  function settle(
    name: string,
    spot: Spot,
    { y, clear, zone = zoneAt(...spot), ...rest }: Siting,
  ): [Studio, string, Placement] {
    const copy = copies.get(zone + name) ?? 0
    copies.set(zone + name, copy + 1)
    if (clear) {
      site.clear(spot, clear)
      site.shade(spot, clear)
    }
    const at = [spot[0], y ?? groundAt(...spot), spot[1]].map((value) => Math.round(value * 100) / 100) as Vec3
    return [site.zone(zone), copy ? `${name}.${String(copy).padStart(3, '0')}` : name, { at, ...rest }]
  }

  const site: Site = {
    zones,
    zone: (id) => zones.get(id) ?? (zones.set(id, createStudio()).get(id) as Studio),
    build(name, shapes, spot, siting = {}) {
      const [studio, unique, placement] = settle(name, spot, siting)
      return studio.put(unique, shapes, placement)
    },
    buildProp(name, { seen, solid }, spot, siting = {}) {
      site.build(`${name}-colonly`, solid, spot, { ...siting, clear: 0 })
      return site.build(`${name}-nocol`, seen, spot, siting)
    },
    place(prefab, spot, siting = {}) {
      const [studio, unique, placement] = settle(`${prefab}-prefab`, spot, siting)
      return studio.add(unique, null, placement)
    },
    clear: (spot, radius) => void clearings.push([spot, radius]),
    isClear: (x, z) => clearings.some(([[cx, cz], radius]) => (x - cx) ** 2 + (z - cz) ** 2 < radius ** 2),
    shade([cx, cz], radius) {
      for (let x = Math.floor(cx - radius); x <= cx + radius; x++) {
        for (let z = Math.floor(cz - radius); z <= cz + radius; z++) {
          const depth = Math.max(0, 1 - (Math.hypot(x - cx, z - cz) / radius) ** 2)
          shades.set(`${x},${z}`, Math.min(1, site.shadeAt(x, z) + 0.7 * depth))
        }
      }
    },
    shadeAt: (x, z) => shades.get(`${x},${z}`) ?? 0,
  }
  return site
}
