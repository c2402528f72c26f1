import { DirectionalLight, Group, type Light, PointLight, SpotLight, Vector3 } from 'three'
import type { LightCounts } from '../../format/manifest.ts'
import { FADE_SECONDS } from '../../streaming/distant-view-tracker.ts'

/** A light of a zone's, which the renderer does not see. `weight` is below 1 while its chunk fades. */
export interface ZoneLight {
  light: Light
  weight: number
}

/**
 * A fixed set of lights that shine in place of the zones' own. three compiles the number of lights into every program,
 * so a zone that brought its own would recompile the whole scene.
 */
export interface LightPool {
  readonly root: Group
  /** Gives the pool to the lights nearest `viewpoint`. Returns whether none is fading in or out. */
  update(seconds: number, lights: readonly ZoneLight[], viewpoint: Vector3): boolean
}

interface PooledLight {
  light: PointLight | SpotLight | DirectionalLight
  /** The zone's light that it shines for. */
  source: Light | null
  /** Below 1 while it goes from one source to another. */
  weight: number
}

const LIGHT_TYPES = { point: PointLight, spot: SpotLight, directional: DirectionalLight }
/** A light that is shining counts as this much nearer, so that two at the same distance do not flicker. */
const SHINING_BONUS = 0.8

function copyLight({ light, weight }: PooledLight, zoneLight: ZoneLight): void {
  const source = zoneLight.light as SpotLight
  source.getWorldPosition(light.position)
  light.color.copy(source.color)
  light.intensity = source.intensity * weight * zoneLight.weight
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

/** Shares out pooled lights of one type. One that loses its source fades out before it takes another. */
function assign(pooled: PooledLight[], candidates: ZoneLight[], viewpoint: Vector3, step: number): void {
  const position = new Vector3()
  const isShining = ({ light }: ZoneLight): boolean => pooled.some(({ source }) => source === light)
  const distanceOf = (candidate: ZoneLight): number =>
    candidate.light.getWorldPosition(position).distanceTo(viewpoint) * (isShining(candidate) ? SHINING_BONUS : 1)
  const chosen = candidates
    .map((candidate) => ({ candidate, distance: distanceOf(candidate) }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, pooled.length)
    .map(({ candidate }) => candidate)

  for (const each of pooled) {
    let current = candidates.find(({ light }) => light === each.source)
    const isChosen = current !== undefined && chosen.includes(current)
    // With no source it is dark already, and the next one fades in with its own chunk.
    if (!current) each.weight = 1
    else each.weight = isChosen ? Math.min(1, each.weight + step) : Math.max(0, each.weight - step)
    if (!current || (!isChosen && each.weight === 0)) {
      current = chosen.find((candidate) => !isShining(candidate))
      each.source = current?.light ?? null
    }
    if (current) copyLight(each, current)
    else each.light.intensity = 0
  }
}

export function createLightPool(counts: LightCounts): LightPool {
  const root = new Group()
  root.name = 'seamwalk lights'
  const groups = Object.entries(LIGHT_TYPES).map(([type, LightType]) => {
    const create = (): PooledLight => ({ light: new LightType(0xffffff, 0), source: null, weight: 1 })
    return { LightType, pooled: Array.from({ length: counts[type as keyof LightCounts] }, create) }
  })
  const all = groups.flatMap(({ pooled }) => pooled)
  for (const { light } of all) {
    root.add(light)
    if ('target' in light) root.add(light.target)
  }
  return {
    root,
    update(seconds, lights, viewpoint) {
      for (const { LightType, pooled } of groups) {
        if (pooled.length === 0) continue
        assign(
          pooled,
          lights.filter(({ light }) => light instanceof LightType),
          viewpoint,
          seconds / FADE_SECONDS,
        )
      }
      return all.every(({ source, weight }) => !source || weight === 1)
    },
  }
}
