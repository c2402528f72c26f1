import { Group } from 'three'
import { boxDistance, pointBox, type Vec3 } from '../format/space.ts'
import { FADE_SECONDS } from '../streaming/distant-view-tracker.ts'
import type { AssetKind } from '../streaming/plan.ts'
import type { Chunk, Model } from './load/build-model.ts'
import { setCastsShadow } from './webgl/objects.ts'

export type Shown = 'closeup' | 'blockout' | 'none'

/** Decides, every frame, which level of each chunk draws which pixels. */
export interface LodFader {
  readonly root: Group
  /** No fade is under way. */
  readonly isStill: boolean
  show(kind: AssetKind, id: string, model: Model): void
  hide(kind: AssetKind, id: string): void
  /** Calls `free` once a hidden model has faded out. */
  whenFadedOut(kind: AssetKind, id: string, model: Model, free: () => void): void
  /** Chunks of attached zones are close-ups within `range` of a viewpoint. Infinite `seconds` end every fade. */
  update(seconds: number, viewpoints: readonly Vec3[], range: number): void
  shown(): Map<string, Shown>
  dispose(): void
}

interface Level {
  model: Model
  isAttached: boolean
  /** Set once it has been released, and waits only to fade out. */
  free?: () => void
}

interface ChunkFade {
  /** The share of the chunk's pixels that the close-up draws. */
  share: number
  isNear: boolean
}

/** The levels of one zone. A region's sky has only a stand-in, and a mode's scene only a close-up. */
interface Levels {
  key: string
  /** Null for a sky or a mode's scene. */
  zone: string | null
  closeup?: Level & { fades: Map<string, ChunkFade> }
  /** `progress` runs from 0 to 1, both as it fades in and as it fades out. */
  standIn?: Level & { progress: number }
}

type Role = 'closeup' | 'standIn'

/** A chunk turns back into a blockout this much farther out than it turned into a close-up. */
const RANGE_HYSTERESIS = 1.1

const isZone = (kind: AssetKind): boolean => kind === 'closeup' || kind === 'blockout'
const keyOf = (kind: AssetKind, id: string): string => `${isZone(kind) ? 'zone' : kind} ${id}`
const roleOf = (kind: AssetKind): Role => (kind === 'closeup' || kind === 'modeScene' ? 'closeup' : 'standIn')

/** Has a chunk draw the pixels whose number is from `from` up to `to`. */
function setRange(chunk: Chunk, from: number, to: number): void {
  chunk.range.value.set(from, to)
  chunk.node.visible = to > from
  // Only the level that has the middle casts a shadow, or each would darken the other. Rays hit the same one.
  chunk.isDominant = from <= 0.5 && to > 0.5
  for (const material of chunk.depthMaterials) setCastsShadow(material, chunk.isDominant)
}

function remove(levels: Levels, role: Role): void {
  const level = levels[role]
  levels[role] = undefined
  level?.model.root.removeFromParent()
  level?.free?.()
}

/** Returns whether it has reached its goal. */
function fadeCloseup(levels: Levels, step: number, isNear: (chunk: Chunk, wasNear: boolean) => boolean): boolean {
  const { closeup, standIn } = levels
  if (!closeup) return true
  // With no blockout to take over, a chunk stays until it is released. It waits for one that is still fading in.
  const mustStay = !standIn?.isAttached && !closeup.free
  const mayFadeOut = !standIn?.isAttached || standIn.progress === 1
  let isStill = true
  let isDrawn = false
  for (const chunk of closeup.model.chunks) {
    const fade = closeup.fades.get(chunk.name) ?? { share: standIn?.progress === 1 ? 0 : 1, isNear: true }
    closeup.fades.set(chunk.name, fade)
    fade.isNear = isNear(chunk, fade.isNear)
    const isWanted = mustStay || (closeup.isAttached && fade.isNear)
    if (isWanted) fade.share = Math.min(1, fade.share + step)
    else if (mayFadeOut) fade.share = Math.max(0, fade.share - step)
    if (fade.share !== (isWanted ? 1 : 0)) isStill = false
    if (fade.share > 0) isDrawn = true
    setRange(chunk, 0, fade.share)
  }
  if (!closeup.isAttached && !isDrawn) remove(levels, 'closeup')
  return isStill
}

/** Returns whether it has reached its goal. */
function fadeStandIn(levels: Levels, step: number): boolean {
  const { standIn } = levels
  if (!standIn) return true
  standIn.progress = Math.min(1, standIn.progress + step)
  if (!standIn.isAttached && standIn.progress === 1) remove(levels, 'standIn')
  return standIn.progress === 1
}

/** A stand-in draws what its own fade gives it, less the pixels of the close-up. */
function fillAroundCloseup({ closeup, standIn }: Levels): void {
  if (!standIn) return
  const from = standIn.isAttached ? 0 : standIn.progress
  const to = standIn.isAttached ? standIn.progress : 1
  for (const chunk of standIn.model.chunks) {
    setRange(chunk, Math.max(from, closeup?.fades.get(chunk.name)?.share ?? 0), to)
  }
}

function shownOf({ closeup, standIn }: Levels): Shown {
  if (closeup && (closeup.isAttached || !standIn)) return 'closeup'
  return standIn ? 'blockout' : 'none'
}

export function createLodFader(): LodFader {
  const root = new Group()
  root.name = 'seamwalk'
  const all = new Map<string, Levels>()
  /** Those that have a close-up or a fade. All others cost nothing in a frame. */
  const active = new Set<Levels>()
  let isStill = true

  function activate(levels: Levels): void {
    active.add(levels)
    isStill = false
  }

  return {
    root,
    get isStill() {
      return isStill
    },
    show(kind, id, model) {
      const key = keyOf(kind, id)
      const role = roleOf(kind)
      const levels = all.get(key) ?? { key, zone: isZone(kind) ? id : null }
      // A level that comes back, or replaces an older version of itself, goes on from where that was.
      const fades = levels.closeup?.fades ?? new Map()
      const progress = levels.standIn ? 1 - levels.standIn.progress : 0
      if (levels[role]?.model !== model) remove(levels, role)
      if (role === 'closeup') levels.closeup = { model, isAttached: true, fades }
      else levels.standIn = { model, isAttached: true, progress }
      all.set(key, levels)
      root.add(model.root)
      activate(levels)
    },
    hide(kind, id) {
      const levels = all.get(keyOf(kind, id))
      const level = levels?.[roleOf(kind)]
      if (!levels || !level) return
      level.isAttached = false
      if ('progress' in level) level.progress = 1 - level.progress
      activate(levels)
    },
    whenFadedOut(kind, id, model, free) {
      const level = all.get(keyOf(kind, id))?.[roleOf(kind)]
      if (level?.model !== model) return free()
      level.free = free
      isStill = false
    },
    update(seconds, viewpoints, range) {
      // However slow the frames, a fade takes more than one.
      const step = seconds === Infinity ? 1 : Math.min(0.5, seconds / FADE_SECONDS)
      function isNear({ bounds }: Chunk, wasNear: boolean): boolean {
        const limit = wasNear ? range * RANGE_HYSTERESIS : range
        return !bounds || viewpoints.some((viewpoint) => boxDistance(pointBox(viewpoint), bounds) <= limit)
      }
      isStill = true
      for (const levels of active) {
        const isStandInStill = fadeStandIn(levels, step)
        const isCloseupStill = fadeCloseup(levels, step, isNear)
        fillAroundCloseup(levels)
        if (!isStandInStill || !isCloseupStill) isStill = false
        if (!levels.closeup && isStandInStill) active.delete(levels)
        if (!levels.closeup && !levels.standIn) all.delete(levels.key)
      }
    },
    shown() {
      const shown = new Map<string, Shown>()
      for (const levels of all.values()) if (levels.zone !== null) shown.set(levels.zone, shownOf(levels))
      return shown
    },
    dispose() {
      for (const levels of all.values()) {
        remove(levels, 'closeup')
        remove(levels, 'standIn')
      }
      all.clear()
      active.clear()
      root.removeFromParent()
    },
  }
}
