import { Group } from 'three'
import { boxDistance, pointBox, type Vec3 } from '../format/space.ts'
import { FADE_SECONDS } from '../streaming/distant-view-tracker.ts'
import type { AssetKind } from '../streaming/plan.ts'
import type { Chunk, Model } from './load/build-model.ts'

export type Shown = 'closeup' | 'blockout' | 'none'

/** Decides, every frame, which version of each chunk draws which pixels. */
export interface LodFader {
  readonly root: Group
  /** No fade is under way. */
  readonly still: boolean
  /** The close-ups that are drawn, if only in part. */
  closeups(): Iterable<Model>
  show(kind: AssetKind, id: string, model: Model): void
  hide(kind: AssetKind, id: string): void
  /** Calls `then` once a hidden model has faded out, and may be freed. */
  retire(kind: AssetKind, id: string, model: Model, then: () => void): void
  /** Chunks of attached zones are close-ups within `range` of one of `eyes`. Infinite `seconds` end every fade. */
  update(seconds: number, eyes: readonly Vec3[], range: number): void
  shown(): Map<string, Shown>
  dispose(): void
}

interface Actor {
  model: Model
  /** It is attached. */
  wanted: boolean
  retired?: () => void
}

/** A zone. A region's sky is like one with only a blockout, and a mode's scene like one with only a close-up. */
interface Spot {
  key: string
  closeup?: Actor & { shares: Map<string, { share: number; near: boolean }> }
  /** `progress` runs from 0 to 1, both as it comes and as it goes. */
  standIn?: Actor & { progress: number }
}

/** A chunk turns back into a blockout this much farther out than it turned into a close-up. */
const RANGE_SLACK = 1.1

function draw({ node, range, casters }: Chunk, from: number, to: number): void {
  range.value.set(from, to)
  node.visible = to > from
  // Only the version with the larger share casts a shadow, or each would darken the other.
  for (const caster of casters) caster.depthWrite = caster.colorWrite = to - from >= 0.5
}

export function createLodFader(): LodFader {
  const root = Object.assign(new Group(), { name: 'seamwalk' })
  const spots = new Map<string, Spot>()
  /** The spots that have a close-up or a fade. All others cost nothing in a frame. */
  const active = new Set<Spot>()
  let still = true
  const keyOf = (kind: AssetKind, id: string): string => `${kind === 'sky' || kind === 'scene' ? 's' : 'z'}${id}`
  const roleOf = (kind: AssetKind): 'closeup' | 'standIn' =>
    kind === 'closeup' || kind === 'scene' ? 'closeup' : 'standIn'

  function remove(spot: Spot, role: 'closeup' | 'standIn'): void {
    const actor = spot[role]
    spot[role] = undefined
    actor?.model.root.removeFromParent()
    actor?.retired?.()
  }

  function touch(spot: Spot): void {
    active.add(spot)
    still = false
  }

  function updateCloseup(spot: Spot, step: number, isNear: (chunk: Chunk, wasNear: boolean) => boolean): void {
    const { closeup, standIn } = spot
    if (!closeup) return
    let drawn = false
    for (const chunk of closeup.model.chunks) {
      const state = closeup.shares.get(chunk.name) ?? { share: standIn?.progress === 1 ? 0 : 1, near: true }
      closeup.shares.set(chunk.name, state)
      state.near = isNear(chunk, state.near)
      // With no blockout to take over, a chunk stays as it is: never neither.
      const goal = (closeup.wanted && state.near) || (!standIn?.wanted && !closeup.retired) ? 1 : 0
      if (goal === 1 || standIn?.progress === 1 || !standIn?.wanted) {
        state.share = goal === 1 ? Math.min(1, state.share + step) : Math.max(0, state.share - step)
      }
      still &&= state.share === goal
      drawn ||= state.share > 0
      draw(chunk, 0, state.share)
    }
    if (!closeup.wanted && !drawn) remove(spot, 'closeup')
  }

  function updateStandIn(spot: Spot, step: number): void {
    const { standIn } = spot
    if (!standIn) return
    standIn.progress = Math.min(1, standIn.progress + step)
    still &&= standIn.progress === 1
    if (!standIn.wanted && standIn.progress === 1) remove(spot, 'standIn')
  }

  return {
    root,
    get still() {
      return still
    },
    *closeups() {
      for (const { closeup } of active) if (closeup) yield closeup.model
    },
    show(kind, id, model) {
      const key = keyOf(kind, id)
      const spot = spots.get(key) ?? { key }
      const earlier = spot[roleOf(kind)]
      const [shares, progress] = [spot.closeup?.shares ?? new Map(), spot.standIn ? 1 - spot.standIn.progress : 0]
      if (earlier?.model !== model) remove(spot, roleOf(kind))
      if (roleOf(kind) === 'closeup') spot.closeup = { model, wanted: true, shares }
      else spot.standIn = { model, wanted: true, progress }
      spots.set(key, spot)
      root.add(model.root)
      touch(spot)
    },
    hide(kind, id) {
      const spot = spots.get(keyOf(kind, id))
      const actor = spot?.[roleOf(kind)]
      if (!spot || !actor) return
      actor.wanted = false
      if ('progress' in actor) actor.progress = 1 - actor.progress
      touch(spot)
    },
    retire(kind, id, model, then) {
      const actor = spots.get(keyOf(kind, id))?.[roleOf(kind)]
      if (actor?.model !== model) return then()
      actor.retired = then
      still = false
    },
    update(seconds, eyes, range) {
      // However slow the frames, a fade takes more than one.
      const step = Math.min(seconds < Infinity ? 0.5 : 1, seconds / FADE_SECONDS)
      const isNear = ({ bounds }: Chunk, wasNear: boolean): boolean =>
        !bounds || eyes.some((eye) => boxDistance(pointBox(eye), bounds) <= range * (wasNear ? RANGE_SLACK : 1))
      still = true
      for (const spot of active) {
        updateStandIn(spot, step)
        updateCloseup(spot, step, isNear)
        const { standIn, closeup } = spot
        for (const chunk of standIn?.model.chunks ?? []) {
          const [from, to] = standIn?.wanted ? [0, standIn.progress] : [standIn?.progress ?? 1, 1]
          draw(chunk, Math.max(from, closeup?.shares.get(chunk.name)?.share ?? 0), to)
        }
        if (!closeup && (!standIn || standIn.progress === 1)) active.delete(spot)
        if (!closeup && !standIn) spots.delete(spot.key)
      }
    },
    shown() {
      const zones = [...spots.values()].filter(({ key }) => key.startsWith('z'))
      const shownOf = ({ closeup, standIn }: Spot): Shown =>
        closeup && (closeup.wanted || !standIn) ? 'closeup' : standIn ? 'blockout' : 'none'
      return new Map(zones.map((spot) => [spot.key.slice(1), shownOf(spot)]))
    },
    dispose() {
      for (const spot of spots.values()) for (const role of ['closeup', 'standIn'] as const) remove(spot, role)
      spots.clear()
      active.clear()
      root.removeFromParent()
    },
  }
}
