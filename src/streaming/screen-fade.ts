/** Times the cover of a transition. Overlays draw it; with none, it closes and opens at once. */
export interface ScreenFade {
  readonly state: 'open' | 'closing' | 'closed' | 'opening'
  /** Something is really hiding the scene, so that what changes behind it need not fade. */
  readonly hides: boolean
  /** Adds an overlay that takes `seconds` to fade. Returns the cancel. */
  hang(seconds: number): () => void
  close(): void
  open(): void
  tick(seconds: number): void
}

/** After a spawn, the view is swapped in one frame and drawn in the next. */
const FRAMES_BEFORE_OPENING = 2

/** It begins closed, as a world does. */
export function createScreenFade(): ScreenFade {
  const overlays = new Set<{ seconds: number }>()
  let [cover, wanted, linger] = [1, true, 0]
  return {
    get state() {
      if (wanted) return cover < 1 ? 'closing' : 'closed'
      return linger > 0 ? 'closed' : cover > 0 ? 'opening' : 'open'
    },
    get hides() {
      return overlays.size > 0 && cover === 1
    },
    hang(seconds) {
      const overlay = { seconds }
      overlays.add(overlay)
      return () => void overlays.delete(overlay)
    },
    close() {
      wanted = true
    },
    open() {
      if (wanted && cover === 1 && overlays.size > 0) linger = FRAMES_BEFORE_OPENING
      wanted = false
    },
    tick(seconds) {
      const longest = Math.max(0, ...[...overlays].map((each) => each.seconds))
      const step = longest > 0 ? seconds / longest : 1
      if (wanted) [cover, linger] = [Math.min(1, cover + step), 0]
      else if (linger > 0) linger--
      else cover = Math.max(0, cover - step)
    },
  }
}
