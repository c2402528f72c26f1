import { PerformanceMonitor } from '@react-three/drei'
import { Canvas } from '@react-three/fiber'
import { lazy, type ReactNode, StrictMode, Suspense, useState } from 'react'
import { createRoot } from 'react-dom/client'
import { Game, MatchHud } from 'seamwalk/game/react'
import {
  Ambience,
  CanvasLabel,
  ClickToEnter,
  ClickToWalk,
  Cutscenes,
  EarlyWorld,
  Inspector,
  LoadingOverlay,
  Notes,
  Overview,
  Places,
  Player,
  type PlayerProps,
  ShareLink,
  VrButton,
  type WorldApi,
} from 'seamwalk/react'
import type { SiteInfo } from 'seamwalk/three'
import { rendererFor } from '../renderer.ts'
import { Hud } from './hud.tsx'
import { options } from './options.ts'
import { useOffline } from './use-offline.ts'
import { useSite } from './use-site.ts'
import './viewer.css'

const solid = import('./solid.tsx')
const Solid = lazy(async () => ({ default: (await solid).Solid }))
const OnlineGame = lazy(async () => ({ default: (await import('seamwalk/net')).OnlineGame }))

const renderer = rendererFor(options.isHighQuality)

/** A tour's visitor. Children of null leave out the avatar. */
const VISITOR: PlayerProps = { firstPerson: true, pointerLock: false, jumpHeight: 0, children: null }

/** All that is inside the world. */
function Scene({ isTour }: { isTour: boolean }): ReactNode {
  const { server, room, name, hasUi } = options
  return (
    <>
      <Ambience />
      <Player {...(isTour && VISITOR)} />
      <ClickToWalk />
      <Overview label={hasUi ? undefined : null} />
      <ClickToEnter hint={hasUi} />
      <CanvasLabel />
      <ShareLink button={hasUi} />
      <Suspense>{server ? <OnlineGame server={server} room={room} name={name} /> : <Game name={name} />}</Suspense>
      <Suspense>
        <Solid />
      </Suspense>
    </>
  )
}

/** All that lies over the canvas, which `?ui=0` leaves out. */
function Overlays({
  world,
  site,
  isTour,
}: {
  world: WorldApi | null
  site: SiteInfo | null
  isTour: boolean
}): ReactNode {
  return (
    <>
      <LoadingOverlay />
      <Inspector button={isTour && !options.isDev ? false : undefined} />
      <MatchHud menu />
      <Places />
      <Notes />
      <VrButton />
      {world && <Hud world={world} site={site} isTour={isTour} />}
    </>
  )
}

function Viewer({ source }: { source: string }): ReactNode {
  const { isHighQuality, hasUi, start, memoryMB, stream } = options
  const [world, setWorld] = useState<WorldApi | null>(null)
  const [isSlow, setSlow] = useState(false)
  const site = useSite(world)
  useOffline(world)
  const isTour = site ? site.view === 'tour' : options.isTour
  return (
    <>
      <Canvas
        shadows={isHighQuality && 'percentage'}
        dpr={isHighQuality && !isSlow ? [1, 2] : 1}
        {...renderer}
        camera={{ fov: 60, near: 0.1, far: 20_000 }}
      >
        {hasUi && <PerformanceMonitor onDecline={() => setSlow(true)} />}
        <EarlyWorld ref={setWorld} source={source} start={start} memoryMB={memoryMB} stream={stream} expose>
          <Scene isTour={isTour} />
        </EarlyWorld>
      </Canvas>
      <Cutscenes repeat skipLabel={hasUi ? undefined : null} />
      {hasUi && <Overlays world={world} site={site} isTour={isTour} />}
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
