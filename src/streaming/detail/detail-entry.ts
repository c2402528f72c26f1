import type { SurfacePatch } from '../../format/detail.ts'
import { createDisposeScope, type DisposeScope } from '../../tasks/dispose-scope.ts'
import type { DetailHandle, DetailLevel } from '../handles.ts'
import { BASE, type DetailItem } from './detail-plan.ts'

/** What the detail streamer keeps for one image or cluster. */
export interface DetailEntry extends DetailItem {
  levels: readonly DetailLevel[]
  target: DetailHandle
  uses: Set<{ zone: string; patches: readonly SurfacePatch[] }>
  /** About how many pixels it covers. */
  coverage: number
  wanted: number
  held: { level: number; scope: DisposeScope }
  /** When it was last wanted as fine as it is held. */
  neededAt: number
  job: { level: number; scope: DisposeScope; abort: AbortController } | null
  failures: number
  retryAt: number
}

export const nothingHeld = (): DetailEntry['held'] => ({ level: BASE, scope: createDisposeScope() })

export const createEntry = (target: DetailHandle): DetailEntry => ({
  target,
  isImage: target.isImage,
  baseError: target.baseError,
  levels: target.levels,
  uses: new Set(),
  magnification: 0,
  coverage: 0,
  wanted: BASE,
  held: nothingHeld(),
  neededAt: 0,
  job: null,
  failures: 0,
  retryAt: 0,
})
