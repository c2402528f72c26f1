/** Times the cover of a transition. Overlays draw it; with none, it covers and reveals at once. */
export interface ScreenFade {
  readonly state: 'clear' | 'covering' | 'covered' | 'revealing'
  /** An overlay is really hiding the scene, so that what changes behind it need not fade. */
  readonly hidesScene: boolean
  /** Adds an overlay that takes `seconds` to fade. Returns its removal. */
  addOverlay(seconds: number): () => void
  cover(): void
  reveal(): void
  tick(seconds: number): void
}

/** After a spawn, the distant view is swapped in one frame and drawn in the next. */
const FRAMES_BEFORE_REVEALING = 2

/** It begins covered, since a world begins by loading. */
export function createScreenFade(): ScreenFade {
  const overlays = new Set<{ seconds: number }>()
  let opacity = 1
  let wantsCover = true
  let framesToWait = 0
  const hidesScene = (): boolean => overlays.size > 0 && opacity === 1
  return {
    get state() {
      if (wantsCover) return opacity < 1 ? 'covering' : 'covered'
      if (framesToWait > 0) return 'covered'
      return opacity > 0 ? 'revealing' : 'clear'
    },
    get hidesScene() {
      return hidesScene()
    },
    addOverlay(seconds) {
      const overlay = { seconds }
      overlays.add(overlay)
      return () => {
        overlays.delete(overlay)
      }
    },
    cover() {
      wantsCover = true
      framesToWait = 0
    },
    reveal() {
      if (wantsCover && hidesScene()) framesToWait = FRAMES_BEFORE_REVEALING
      wantsCover = false
    },
    tick(seconds) {
      const longest = Math.max(0, ...[...overlays].map((overlay) => overlay.seconds))
      const step = longest > 0 ? seconds / longest : 1
      if (wantsCover) opacity = Math.min(1, opacity + step)
      else if (framesToWait > 0) framesToWait--
      else opacity = Math.max(0, opacity - step)
    },
  }
}
