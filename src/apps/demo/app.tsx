import { PerformanceMonitor } from '@react-three/drei'
import { Canvas } from '@react-three/fiber'
import { lazy, type ReactNode, Suspense, useState } from 'react'
import type { WorldApi } from 'seamwalk/react'
import { rendererFor } from '../renderer.ts'
import { type Session, sessionInUrl, urlOf } from './session.ts'
import { SETTINGS } from './settings.ts'
import type { SheetName } from './ui/hud.tsx'

// These come while React and the canvas start.
const island = import('./island.tsx')
const overlays = import('./ui/overlays.tsx')
const Island = lazy(async () => ({ default: (await island).Island }))
const Overlays = lazy(async () => ({ default: (await overlays).Overlays }))

const { isHighQuality, hasUi } = SETTINGS
const renderer = rendererFor(isHighQuality)

export function App(): ReactNode {
  const [world, setWorld] = useState<WorldApi | null>(null)
  const [isSlow, setSlow] = useState(false)
  const [session, setSession] = useState({ ...sessionInUrl(), joins: 0 })
  const isInvited = hasUi && session.server !== '' && session.name === ''
  const [sheet, setSheet] = useState<SheetName | null>(isInvited ? 'play' : null)
  function join(next: Session): void {
    history.replaceState(null, '', urlOf(next))
    setSession({ ...next, joins: session.joins + 1 })
  }
  function rename(name: string): void {
    history.replaceState(null, '', urlOf({ ...session, name }))
    setSession({ ...session, name })
  }
  return (
    <>
      <Canvas
        shadows={isHighQuality && 'percentage'}
        dpr={isHighQuality && !isSlow ? [1, 2] : 1}
        {...renderer}
        camera={{ fov: 60, near: 0.2, far: 20_000 }}
      >
        {hasUi && <PerformanceMonitor onDecline={() => setSlow(true)} />}
        <Suspense>
          <Island ref={setWorld} {...session} controls={sheet === null} />
        </Suspense>
      </Canvas>
      <Suspense>
        <Overlays world={world} sheet={sheet} onSheet={setSheet} session={session} onJoin={join} onRename={rename} />
      </Suspense>
    </>
  )
}
