import type { ModelHandle } from '../handles.ts'
import type { AssetKind } from '../zones/plan.ts'
import { FADE_SECONDS } from './distant-view-tracker.ts'
import {
  advanceFades,
  type Copy,
  chooseCopy,
  type FadeView,
  isDrawn,
  isSameView,
  removeAll,
  removeStandIn,
  type Versions,
} from './fades.ts'

export type Shown = 'closeup' | 'blockout' | 'none'

/** Decides which version of each chunk draws which pixels. */
export interface LodFader {
  /** No fade is under way. */
  readonly isStill: boolean
  /** A zone's model with its own materials is warm, and may be drawn wherever its blockout's error would be visible. */
  offer(kind: AssetKind, id: string, model: ModelHandle): void
  show(kind: AssetKind, id: string, model: ModelHandle): void
  hide(kind: AssetKind, id: string, model: ModelHandle): void
  /** Calls `free` once a hidden model has faded out. */
  whenFadedOut(kind: AssetKind, id: string, model: ModelHandle, free: () => void): void
  /** Infinite `seconds` end every fade. */
  update(seconds: number, view: FadeView): void
  shown(): Map<string, Shown>
  dispose(): void
}

const isZone = (kind: AssetKind): boolean => kind === 'closeup' || kind === 'visualOnly' || kind === 'blockout'
const keyOf = (kind: AssetKind, id: string): string => `${isZone(kind) ? 'zone' : kind} ${id}`

function shownOf(versions: Versions): Shown {
  if (isDrawn(versions)) return 'closeup'
  return versions.standIn ? 'blockout' : 'none'
}

export function createLodFader(): LodFader {
  const all = new Map<string, Versions>()
  /** The entries that have a copy or a fade. Only these are visited in a frame. */
  const active = new Map<string, Versions>()
  let isStill = true
  let lastView: FadeView | null = null

  function activate(kind: AssetKind, id: string): Versions {
    const key = keyOf(kind, id)
    const versions = all.get(key) ?? { zone: isZone(kind) ? id : null, copies: [], fades: new Map() }
    all.set(key, versions)
    active.set(key, versions)
    isStill = false
    return versions
  }

  const copyOf = ({ copies }: Versions, model: ModelHandle): Copy | undefined =>
    copies.find((copy) => copy.model === model)

  return {
    get isStill() {
      return isStill
    },
    offer(kind, id, model) {
      activate(kind, id).copies.unshift({ model, state: kind === 'visualOnly' ? 'visualOnly' : 'ready' })
    },
    show(kind, id, model) {
      const versions = activate(kind, id)
      const copy = copyOf(versions, model)
      if (copy) {
        copy.state = 'attached'
        chooseCopy(versions)
        return
      }
      // A stand-in that comes back, or replaces an older version of itself, continues the earlier one's fade.
      const progress = versions.standIn ? 1 - versions.standIn.progress : 0
      if (versions.standIn?.model !== model) removeStandIn(versions)
      versions.standIn = { model, isAttached: true, progress }
      model.setShown(true)
    },
    hide(kind, id, model) {
      const versions = activate(kind, id)
      const { standIn } = versions
      const copy = copyOf(versions, model)
      if (copy) copy.state = 'ready'
      if (standIn?.model !== model) return
      standIn.isAttached = false
      standIn.progress = 1 - standIn.progress
    },
    whenFadedOut(kind, id, model, free) {
      const versions = activate(kind, id)
      const copy = copyOf(versions, model)
      if (copy) {
        copy.state = 'released'
        copy.free = free
      } else if (versions.standIn?.model === model) {
        versions.standIn.free = free
      } else {
        free()
      }
    },
    update(seconds, view) {
      if (isStill && lastView && isSameView(view, lastView)) return
      lastView = view
      // However slow the frames, a fade takes more than one.
      const step = seconds === Infinity ? 1 : Math.min(0.5, seconds / FADE_SECONDS)
      isStill = true
      for (const [key, versions] of active) {
        if (!advanceFades(versions, step, view)) isStill = false
        if (versions.copies.length > 0) continue
        if ((versions.standIn?.progress ?? 1) === 1) active.delete(key)
        if (!versions.standIn) all.delete(key)
      }
    },
    shown() {
      const shown = new Map<string, Shown>()
      for (const versions of all.values()) {
        if (versions.zone !== null && shownOf(versions) !== 'none') shown.set(versions.zone, shownOf(versions))
      }
      return shown
    },
    dispose() {
      all.forEach(removeAll)
      all.clear()
      active.clear()
    },
  }
}
