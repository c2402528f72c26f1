// The cross-fades of one zone, between its stand-in and a model with its own materials.
import { boxDistance, distance, pointBox, type Vec3 } from '../../format/space.ts'
import type { ChunkHandle, ModelHandle } from '../handles.ts'
import { errorInPixels, isSameViewpoint, type Viewpoint } from './viewpoint.ts'

/** What the fades of a frame depend on. */
export interface FadeView {
  viewpoints: readonly Viewpoint[]
  /** The chunks of an attached zone have their own materials within `range` of these, whatever their blockouts' errors. */
  near: readonly Vec3[]
  range: number
  /** The zones that have a solid object within `range` which has moved, and so may have left its chunk's bounds. */
  withMovedSolids: ReadonlySet<string>
  /** Changes whenever `expectsStandIn` or `allowsCopy` may give another result. */
  version: number
  /** Whether a zone has a stand-in, or is about to have one. */
  expectsStandIn(zone: string): boolean
  /** Whether a zone that is not attached may be drawn by a copy. If so, a released copy is drawn until its replacement has loaded. */
  allowsCopy(zone: string, isReleased: boolean): boolean
}

/** A model with its own materials. A zone has two while a close-up takes over from a visual-only copy, or the other way round. */
export interface Copy {
  model: ModelHandle
  state: keyof typeof RANKS
  /** Set once it has been released. */
  free?: () => void
}

interface ChunkFade {
  /** The share of the chunk's pixels that its own materials draw. */
  share: number
  isNear: boolean
}

/** All that may draw one zone. A sky or a group has only a stand-in, and a mode's scene only a copy. */
export interface Versions {
  /** Null for a sky, a group or a mode's scene. */
  zone: string | null
  /** The newest first. */
  copies: Copy[]
  /** The copy that is in the scene. */
  drawn?: Copy
  /** By chunk. They carry on from one copy to the next. */
  fades: Map<string, ChunkFade>
  /** `progress` runs from 0 to 1, both as it fades in and as it fades out. */
  standIn?: { model: ModelHandle; isAttached: boolean; progress: number; free?: () => void }
}

const RANKS = { attached: 3, ready: 2, visualOnly: 1, released: 0 }
/** A chunk turns back into a blockout this much farther out than it stopped being one. */
const HYSTERESIS = 1.1

export function isDrawn({ drawn, fades }: Versions): boolean {
  return drawn !== undefined && (drawn.state === 'attached' || [...fades.values()].some(({ share }) => share > 0))
}

export function removeStandIn(versions: Versions): void {
  const { standIn } = versions
  versions.standIn = undefined
  standIn?.model.setShown(false)
  standIn?.free?.()
}

/** Makes `copy` the one in the scene, and frees the released ones that are not. */
function draw(versions: Versions, copy: Copy | undefined): void {
  if (copy !== versions.drawn) {
    versions.drawn?.model.setShown(false)
    versions.drawn = copy
    copy?.model.setShown(true)
  }
  const spent = versions.copies.filter((each) => each.free && each !== copy)
  if (spent.length === 0) return
  versions.copies = versions.copies.filter((each) => !spent.includes(each))
  for (const each of spent) each.free?.()
}

const bestCopyOf = ({ copies }: Versions): Copy | undefined =>
  copies.reduce<Copy | undefined>(
    (best, each) => (best && RANKS[best.state] >= RANKS[each.state] ? best : each),
    undefined,
  )

/** Puts the best copy into the scene at once. */
export const chooseCopy = (versions: Versions): void => draw(versions, bestCopyOf(versions))

export function removeAll(versions: Versions): void {
  draw(versions, undefined)
  removeStandIn(versions)
}

function needsOwnMaterials({ bounds, error }: ChunkHandle, copy: Copy, wasNear: boolean, view: FadeView): boolean {
  const isAttached = copy.state === 'attached'
  if (!bounds) return isAttached
  const slack = wasNear ? HYSTERESIS : 1
  if (error > 0 && errorInPixels(view.viewpoints, { bounds, error }) * slack > 1) return true
  return isAttached && view.near.some((point) => boxDistance(pointBox(point), bounds) <= view.range * slack)
}

/** Returns whether it has reached its goal. */
function fadeCopy(versions: Versions, step: number, view: FadeView): boolean {
  const { zone, standIn, fades } = versions
  const copy = bestCopyOf(versions)
  if (!copy) return true
  const isAttached = copy.state === 'attached'
  const isReleased = copy.state === 'released'
  const mayStay = isAttached || (zone !== null && view.allowsCopy(zone, isReleased))
  const mayFadeOut = !standIn?.isAttached || standIn.progress === 1
  const hasMovedSolids = isAttached && zone !== null && view.withMovedSolids.has(zone)
  let isStill = true
  let hasPixels = false
  for (const chunk of copy.model.chunks) {
    const fade = fades.get(chunk.name) ?? { share: 0, isNear: false }
    fades.set(chunk.name, fade)
    fade.isNear = hasMovedSolids || needsOwnMaterials(chunk, copy, fade.isNear, view)
    const waitsForStandIn = fade.share > 0 && !isReleased && zone !== null && view.expectsStandIn(zone)
    const isWanted = standIn?.isAttached ? mayStay && fade.isNear : isAttached || waitsForStandIn
    // With no whole stand-in behind it, a fade would show a hole.
    if (isWanted) fade.share = isAttached && standIn?.progress !== 1 ? 1 : Math.min(1, fade.share + step)
    else if (mayFadeOut) fade.share = Math.max(0, fade.share - step)
    if (fade.share !== (isWanted ? 1 : 0)) isStill = false
    if (fade.share > 0) hasPixels = true
    chunk.setRange(0, fade.share)
  }
  draw(versions, isAttached || hasPixels ? copy : undefined)
  if (versions.copies.length === 0) fades.clear()
  return isStill
}

/** Returns whether it has reached its goal. */
function fadeStandIn(versions: Versions, step: number): boolean {
  const { standIn } = versions
  if (!standIn) return true
  standIn.progress = Math.min(1, standIn.progress + step)
  if (!standIn.isAttached && standIn.progress === 1) removeStandIn(versions)
  return standIn.progress === 1
}

/** A stand-in draws what its own fade gives it, less the pixels of the copy. */
function fillAroundCopy({ standIn, fades }: Versions): void {
  if (!standIn) return
  const from = standIn.isAttached ? 0 : standIn.progress
  const to = standIn.isAttached ? standIn.progress : 1
  for (const chunk of standIn.model.chunks) chunk.setRange(Math.max(from, fades.get(chunk.name)?.share ?? 0), to)
}

/** Whether two views call for the same fades. */
export const isSameView = (a: FadeView, b: FadeView): boolean =>
  a.version === b.version &&
  a.range === b.range &&
  a.withMovedSolids.size === b.withMovedSolids.size &&
  [...a.withMovedSolids].every((zone) => b.withMovedSolids.has(zone)) &&
  a.near.length === b.near.length &&
  a.near.every((point, i) => distance(point, b.near[i]) === 0) &&
  a.viewpoints.length === b.viewpoints.length &&
  a.viewpoints.every((viewpoint, i) => isSameViewpoint(viewpoint, b.viewpoints[i]))

/** Takes each fade a `step` on, out of 1. Returns whether all have reached their goals. */
export function advanceFades(versions: Versions, step: number, view: FadeView): boolean {
  const isStandInStill = fadeStandIn(versions, step)
  const isCopyStill = fadeCopy(versions, step, view)
  fillAroundCopy(versions)
  return isStandInStill && isCopyStill
}
