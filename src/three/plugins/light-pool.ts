import { DirectionalLight, Group, type Light, type Object3D, PointLight, SpotLight, Vector3 } from 'three'
import type { LightCounts } from '../../format/manifest.ts'
import { FADE_SECONDS } from '../../streaming/distant-view-tracker.ts'
import type { Chunk, Model } from '../load/build-model.ts'

/**
 * A fixed set of lights that shine for those of the attached zones. three compiles the number of lights into every
 * program, so a zone that brought its own would recompile the whole scene.
 */
export interface LightPool {
  readonly root: Group
  readonly still: boolean
  /** Gives the pool to the lights nearest `eye`. */
  update(seconds: number, models: Iterable<Model>, eye: Vector3): void
}

interface Candidate {
  light: Light
  chunk: Chunk
  away: number
}

interface Slot {
  lamp: PointLight | SpotLight | DirectionalLight
  /** The zone's light that it shines for. */
  source: Light | null
  /** Below 1 while it changes hands. */
  weight: number
}

const LAMPS = { point: PointLight, spot: SpotLight, directional: DirectionalLight }

const isVisible = (object: Object3D | null): boolean => !object || (object.visible && isVisible(object.parent))

function shine({ lamp, weight }: Slot, { light, chunk }: Candidate): void {
  const source = light as SpotLight
  source.getWorldPosition(lamp.position)
  lamp.color.copy(source.color)
  lamp.intensity = source.intensity * weight * chunk.range.value.y
  if ('target' in lamp) source.target.getWorldPosition(lamp.target.position)
  if ('distance' in lamp) Object.assign(lamp, { distance: source.distance, decay: source.decay })
  if ('angle' in lamp) Object.assign(lamp, { angle: source.angle, penumbra: source.penumbra })
}

export function createLightPool(counts: LightCounts): LightPool {
  const root = Object.assign(new Group(), { name: 'seamwalk lights' })
  const kinds = Object.entries(LAMPS)
    .map(([kind, Lamp]) => ({
      Lamp,
      slots: Array.from(
        { length: counts[kind as keyof LightCounts] },
        (): Slot => ({ lamp: new Lamp(0xffffff, 0), source: null, weight: 1 }),
      ),
    }))
    .filter(({ slots }) => slots.length > 0)
  for (const { lamp } of kinds.flatMap(({ slots }) => slots)) root.add(lamp, ...('target' in lamp ? [lamp.target] : []))
  const place = new Vector3()
  let still = true

  return {
    root,
    get still() {
      return still
    },
    update(seconds, models, eye) {
      if (kinds.length === 0) return
      const step = seconds / FADE_SECONDS
      const lit = [...models]
        .flatMap((model) => model.chunks)
        .flatMap((chunk) => chunk.lights.filter(isVisible).map((light) => ({ light, chunk })))
      still = true
      for (const { Lamp, slots } of kinds) {
        const held = (light: Light): boolean => slots.some((slot) => slot.source === light)
        // A light that has a slot counts as nearer, so that two at the same distance do not flicker.
        const candidates = lit
          .filter(({ light }) => light instanceof Lamp)
          .map(
            (each): Candidate => ({
              ...each,
              away: each.light.getWorldPosition(place).distanceTo(eye) * (held(each.light) ? 0.8 : 1),
            }),
          )
          .sort((a, b) => a.away - b.away)
        const chosen = candidates.slice(0, slots.length)
        for (const slot of slots) {
          let mine = candidates.find(({ light }) => light === slot.source)
          if (mine)
            slot.weight = chosen.includes(mine) ? Math.min(1, slot.weight + step) : Math.max(0, slot.weight - step)
          if (!mine || (slot.weight === 0 && !chosen.includes(mine))) {
            slot.weight = mine ? 0 : 1
            mine = chosen.find(({ light }) => !held(light))
            slot.source = mine?.light ?? null
          }
          if (mine) shine(slot, mine)
          else slot.lamp.intensity = 0
          still &&= !mine || slot.weight === 1
        }
      }
    },
  }
}
