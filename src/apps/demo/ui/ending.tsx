import { type CSSProperties, type ReactNode, useEffect, useSyncExternalStore } from 'react'
import type { WorldApi, ZoneId } from 'seamwalk/react'
import chime from '../assets/chime.wav'
import { SHELLS } from '../progress.ts'
import { useProgress } from '../use-progress.ts'
import { titleOf } from './places.ts'
import { Sheet } from './sheet.tsx'

/** Where the save says that the ending has been seen. */
const SEEN = ['harbour' as ZoneId, 'saw the ending'] as const
/** Time to see the last shell go. */
const PAUSE_MS = 900
/** The golden ratio spreads the pieces evenly, in no visible order. */
const CONFETTI = Array.from({ length: 40 }, (_, i) => ({ '--i': i, '--share': (i * 0.618) % 1 }))

/** Calls `show` when every shell is found and the player `isFree`, until the ending has been seen. */
export function useEnding(world: WorldApi, isFree: boolean, show: () => void): void {
  const hasAll = useProgress(world).shells.length >= SHELLS
  const wasSeen = useSyncExternalStore(world.state.subscribe, () => world.state.get(...SEEN))
  const isDue = hasAll && !wasSeen && isFree
  useEffect(() => {
    const timer = isDue ? setTimeout(show, PAUSE_MS) : undefined
    return () => clearTimeout(timer)
  }, [isDue, show])
}

const Shell = (): ReactNode => (
  <svg viewBox="0 0 48 44" aria-hidden>
    <path d="M17 34h14l3 8H14z" fill="#f2708f" />
    <path d="M24 41 3 22a6 6 0 0 1 4-10 7 7 0 0 1 10-7 9 9 0 0 1 14 0 7 7 0 0 1 10 7 6 6 0 0 1 4 10z" fill="#ff9fb5" />
    <path d="M8 13l16 27L17 6m14 0-7 34 16-27" fill="none" stroke="#d9557a" strokeWidth="1.5" strokeLinejoin="round" />
  </svg>
)

interface EndingProps {
  world: WorldApi
  onBeginAgain(): void
  onClose(): void
}

/** The end of the hunt: each shell appears with a chime, over the name of the place where it lay. */
export function Ending({ world, onBeginAgain, onClose }: EndingProps): ReactNode {
  const { shells, hasStew } = useProgress(world)
  useEffect(() => world.state.set(...SEEN, true), [world])
  return (
    <Sheet title="All eight shells!" onClose={onClose}>
      <div className="confetti" aria-hidden>
        {CONFETTI.map((piece) => (
          <i key={piece['--i']} style={piece as CSSProperties} />
        ))}
      </div>
      <ol className="shells" onAnimationStart={() => world.emit('audio', { kind: 'sound', src: chime, volume: 0.5 })}>
        {shells.map((zone, i) => (
          <li key={zone} style={{ '--i': i } as CSSProperties}>
            <Shell />
            {titleOf(zone) ?? zone}
          </li>
        ))}
      </ol>
      <p>
        You have searched the island from shore to summit, where the old beacon burns again.{' '}
        {hasStew ? 'The cook is keeping your stew warm.' : 'At Forest Camp, a cook still hopes for a stew.'}
      </p>
      <div className="choices">
        <button type="button" onClick={onClose}>
          Play on
        </button>
        <button type="button" className="quiet" onClick={onBeginAgain}>
          Begin again…
        </button>
      </div>
    </Sheet>
  )
}
