// Which level of each cluster and image to hold, as pure functions. The detail streamer acts on the result.
import type { SurfacePatch } from '../../format/detail.ts'
import { pixelSizeAt, type Viewpoint } from '../view/viewpoint.ts'

/** A cluster or an image, as the policy sees it. */
export interface DetailItem {
  isImage: boolean
  baseError: number
  /** Coarsest first. Levels with the same `key` are one thing on the GPU. */
  levels: readonly { key: string; error: number; memory: number }[]
  /** Turns its errors into pixels: see `magnificationOf`. */
  magnification: number
}

export interface DetailPlan {
  /** For each item, the index of its level, or `BASE`. */
  levels: number[]
  /** Bytes on the GPU. */
  memory: number
  /** 1 where all is as sharp as the screen can show. At 2, a texel may be two pixels wide. */
  coarseness: number
}

/** The level that a model holds itself. */
export const BASE = -1
/** Pixels by which a mesh may be off, in the simplifier's measure, which counts shading and texture as well as shape. */
const MESH_TOLERANCE = 1.4
const MOST_COARSENESS = 2 ** 12
const SEARCH_STEPS = 10
const ITEMS_IN_A_STEP = 256
/** The rest of the room is for swaps, during which two levels of a thing are held. */
export const ROOM_SHARE = 0.92

/** The pixels that one unit of error covers, where the patches are seen best. */
export function magnificationOf(patches: readonly SurfacePatch[], viewpoints: readonly Viewpoint[]): number {
  let most = 0
  for (const { box, scale } of patches) most = Math.max(most, scale / pixelSizeAt(viewpoints, box))
  return most
}

/** By how many times its tolerance a level is off. */
export function excessOf({ isImage, baseError, levels, magnification }: DetailItem, level: number): number {
  const pixels = (level === BASE ? baseError : levels[level].error) * magnification
  // Squared, so that a tight budget blurs textures more than it bends shapes. They are most of the memory.
  return isImage ? pixels : (pixels / MESH_TOLERANCE) ** 2
}

function* planAt(items: readonly DetailItem[], coarseness: number): Generator<undefined, DetailPlan> {
  const counted = new Set<string>()
  const levels: number[] = []
  let memory = 0
  for (const item of items) {
    let level = BASE
    while (level < item.levels.length - 1 && excessOf(item, level) > coarseness) level++
    const chosen = level === BASE ? null : item.levels[level]
    if (chosen && !counted.has(chosen.key)) memory += chosen.memory
    if (chosen) counted.add(chosen.key)
    if (levels.push(level) % ITEMS_IN_A_STEP === 0) yield
  }
  yield
  return { levels, memory, coarseness }
}

/** Gives each item the coarsest level that looks like its finest. If those need more than `room`, all are coarsened equally. */
export function* planDetailInSteps(items: readonly DetailItem[], room: number): Generator<undefined, DetailPlan> {
  const full = yield* planAt(items, 1)
  if (full.memory <= room || full.memory === 0) return full
  let fitting: DetailPlan = { levels: items.map(() => BASE), memory: 0, coarseness: MOST_COARSENESS }
  let tooFine = 1
  for (let step = 0; step < SEARCH_STEPS; step++) {
    const tried = yield* planAt(items, Math.sqrt(tooFine * fitting.coarseness))
    if (tried.memory <= room) fitting = tried
    else tooFine = tried.coarseness
  }
  return fitting
}

/** Runs `planDetailInSteps` to its end, for the bake and the checks. */
export function planDetail(items: readonly DetailItem[], room: number): DetailPlan {
  const steps = planDetailInSteps(items, room)
  for (;;) {
    const step = steps.next()
    if (step.done) return step.value
  }
}
