import { PerformanceMonitor } from '@react-three/drei'
import { Canvas } from '@react-three/fiber'
import { lazy, type ReactNode, StrictMode, Suspense, useState } from 'react'
import { createRoot } from 'react-dom/client'
import { Game, MatchHud } from 'seamwalk/game/react'
import {
  Ambience,
  Cutscenes,
  EarlyWorld,
  Inspector,
  LoadingOverlay,
  Player,
  type WorldApi,
  type ZoneId,
} from 'seamwalk/react'
import { Hud } from './hud.tsx'
import './viewer.css'

const query = new URLSearchParams(location.search)
const high = query.get('quality') !== 'low'
const ui = query.get('ui') !== '0'
const [server, room, name] = ['server', 'room', 'name'].map((key) => query.get(key) || undefined)

const solid = import('./solid.tsx')
const Solid = lazy(async () => ({ default: (await solid).Solid }))
const OnlineGame = lazy(async () => ({ default: (await import('seamwalk/net')).OnlineGame }))

function Viewer({ source }: { source: string }): ReactNode {
  const [world, setWorld] = useState<WorldApi | null>(null)
  const [isSlow, setSlow] = useState(false)
  return (
    <>
      <Canvas
        shadows={high && 'percentage'}
        dpr={high && !isSlow ? [1, 2] : 1}
        gl={{ antialias: high }}
        camera={{ fov: 60, near: 0.1, far: 20_000 }}
      >
        {ui && <PerformanceMonitor onDecline={() => setSlow(true)} />}
        <EarlyWorld
          ref={setWorld}
          source={source}
          start={(query.get('zone') as ZoneId) || undefined}
          memoryMB={Number(query.get('memoryMB')) > 0 ? Number(query.get('memoryMB')) : undefined}
          stream={query.get('stream') !== 'off'}
          expose
        >
          <Ambience />
          <Player />
          <Suspense>{server ? <OnlineGame server={server} room={room} name={name} /> : <Game name={name} />}</Suspense>
          <Suspense>
            <Solid />
          </Suspense>
        </EarlyWorld>
      </Canvas>
      <Cutscenes repeat skipLabel={ui ? undefined : null} />
      {ui && <LoadingOverlay />}
      {ui && <Inspector />}
      {ui && <MatchHud menu />}
      {ui && world && <Hud world={world} />}
    </>
  )
}

/** Fills the page with a walkable view of the baked world at `source`. */
export function showViewer(source: string): void {
  createRoot(document.getElementById('app') as HTMLElement).render(
    <StrictMode>
      <Viewer source={source} />
    </StrictMode>,
  )
}
