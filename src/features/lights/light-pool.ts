import { DirectionalLight, Group, PointLight, SpotLight, Vector3 } from 'three'
import type { LightCounts, ZoneLight } from '../../world/api/index.ts'

/**
 * A fixed set of lights that shine in place of the zones' own. three compiles the number of lights into every program,
 * so a zone that brought its own would recompile the whole scene.
 */
export interface LightPool {
  readonly root: Group
  /** Gives the pool to the lights nearest `viewpoint`. */
  choose(lights: readonly ZoneLight[], viewpoint: Vector3): void
  /** Has each shine as its source does now. Returns whether none is fading in or out. */
  update(seconds: number): boolean
}

interface PooledLight {
  light: PointLight | SpotLight | DirectionalLight
  /** The zone's light that it shines for. */
  source: ZoneLight | null
  /** Below 1 while it goes from one source to another. */
  weight: number
}

const LIGHT_TYPES = { point: PointLight, spot: SpotLight, directional: DirectionalLight }
type LightType = (typeof LIGHT_TYPES)[keyof typeof LIGHT_TYPES]
/** Seconds in which a pooled light fades out, and in again for another. */
const FADE_SECONDS = 0.4
/** A light that is shining counts as this much nearer, so that two at the same distance do not flicker. */
const SHINING_BONUS = 0.8

function copyLight({ light, weight }: PooledLight, zoneLight: ZoneLight): void {
  const source = zoneLight.light as SpotLight
  source.getWorldPosition(light.position)
  light.color.copy(source.color)
  light.intensity = source.intensity * weight * zoneLight.opacity()
  if ('target' in light) source.target.getWorldPosition(light.target.position)
  if ('distance' in light) {
    light.distance = source.distance
    light.decay = source.decay
  }
  if ('angle' in light) {
    light.angle = source.angle
    light.penumbra = source.penumbra
  }
}

/** The pooled lights of one type. */
class TypePool {
  readonly pooled: PooledLight[]
  readonly #type: LightType
  #chosen: ZoneLight[] = []

  constructor(type: LightType, size: number) {
    this.#type = type
    this.pooled = Array.from({ length: size }, () => ({ light: new type(0xffffff, 0), source: null, weight: 1 }))
  }

  choose(lights: readonly ZoneLight[], viewpoint: Vector3): void {
    const candidates = lights.filter(({ light }) => light instanceof this.#type)
    const position = new Vector3()
    const distanceOf = (candidate: ZoneLight): number =>
      candidate.light.getWorldPosition(position).distanceTo(viewpoint) *
      (this.#isShining(candidate) ? SHINING_BONUS : 1)
    this.#chosen = candidates
      .map((candidate) => ({ candidate, distance: distanceOf(candidate) }))
      .sort((a, b) => a.distance - b.distance)
      .slice(0, this.pooled.length)
      .map(({ candidate }) => candidate)
    for (const each of this.pooled) each.source = candidates.find(({ light }) => light === each.source?.light) ?? null
  }

  /** One that loses its source fades out before it takes another. */
  update(step: number): void {
    for (const each of this.pooled) {
      const isChosen = each.source !== null && this.#chosen.includes(each.source)
      // With no source it is dark already, and the next one fades in with its own chunk.
      if (!each.source) each.weight = 1
      else each.weight = isChosen ? Math.min(1, each.weight + step) : Math.max(0, each.weight - step)
      if (!each.source || (!isChosen && each.weight === 0)) {
        each.source = this.#chosen.find((candidate) => !this.#isShining(candidate)) ?? null
      }
      if (each.source) copyLight(each, each.source)
      else each.light.intensity = 0
    }
  }

  #isShining({ light }: ZoneLight): boolean {
    return this.pooled.some(({ source }) => source?.light === light)
  }
}

export function createLightPool(counts: LightCounts): LightPool {
  const root = new Group()
  root.name = 'seamwalk lights'
  const pools = Object.entries(LIGHT_TYPES).map(([name, type]) => new TypePool(type, counts[name as keyof LightCounts]))
  const all = pools.flatMap(({ pooled }) => pooled)
  for (const { light } of all) {
    root.add(light)
    if ('target' in light) root.add(light.target)
  }
  return {
    root,
    choose(lights, viewpoint) {
      for (const pool of pools) pool.choose(lights, viewpoint)
    },
    update(seconds) {
      for (const pool of pools) pool.update(seconds / FADE_SECONDS)
      return all.every(({ source, weight }) => !source || weight === 1)
    },
  }
}
