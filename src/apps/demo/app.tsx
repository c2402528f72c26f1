import source from 'virtual:seamwalk'
import { PerformanceMonitor } from '@react-three/drei'
import { Canvas } from '@react-three/fiber'
import { Physics } from '@react-three/rapier'
import { type ReactNode, Suspense, useState } from 'react'
import {
  Ambience,
  Cutscenes,
  LoadingOverlay,
  LooseThings,
  Things,
  World,
  type WorldApi,
  type ZoneId,
} from 'seamwalk/react'
import { NeutralToneMapping } from 'three'
import { LastPosition, readLastPosition } from './last-position.tsx'
import { Players } from './players.tsx'
import { Rides } from './rides/rides.tsx'
import { SCENERY_PLUGINS } from './scenery/plugins.ts'
import { Scenery } from './scenery/scenery.tsx'
import { type Session, sessionInUrl, urlOf } from './session.ts'
import { Ball } from './things/ball.tsx'
import { Crab } from './things/crab.tsx'
import { Pickup } from './things/pickup.tsx'
import { Pot } from './things/pot.tsx'
import { Villager } from './things/villager.tsx'
import { Hud, type SheetName } from './ui/hud.tsx'

const query = new URLSearchParams(location.search)
const high = query.get('quality') !== 'low'
const ui = query.get('ui') !== '0'
const memoryMB = Number(query.get('memoryMB')) > 0 ? Number(query.get('memoryMB')) : undefined
/** Tools ask for the canvas alone, and expect the same start each time. */
const start = (query.get('zone') as ZoneId) || (ui ? readLastPosition() : undefined)
const SAVE = { key: 'seamwalk island', version: 1 }

export function App(): ReactNode {
  const [world, setWorld] = useState<WorldApi | null>(null)
  const [isSlow, setSlow] = useState(false)
  const [session, setSession] = useState({ ...sessionInUrl(), joins: 0 })
  const isInvited = ui && session.server !== '' && session.name === ''
  const [sheet, setSheet] = useState<SheetName | null>(isInvited ? 'play' : null)
  function join(next: Session): void {
    history.replaceState(null, '', urlOf(next))
    setSession({ ...next, joins: session.joins + 1 })
  }
  return (
    <>
      <Canvas
        shadows={high && 'percentage'}
        dpr={high && !isSlow ? [1, 2] : 1}
        gl={{ antialias: high, toneMapping: NeutralToneMapping }}
        camera={{ fov: 60, near: 0.2, far: 20_000 }}
      >
        {ui && <PerformanceMonitor onDecline={() => setSlow(true)} />}
        <Suspense>
          <Physics>
            <World
              ref={setWorld}
              source={source}
              start={start}
              memoryMB={memoryMB}
              stream={query.get('stream') !== 'off'}
              save={SAVE}
              plugins={SCENERY_PLUGINS}
              expose
            >
              <Ambience shadowReach={48} />
              <Scenery />
              <Players {...session} controls={sheet === null} />
              {ui && <LastPosition />}
              <Things property="villager" component={Villager} />
              <Things property="pickup" component={Pickup} />
              <Things property="pot" component={Pot} />
              <Things property="enemy" component={Crab} />
              <Rides />
              <LooseThings property="ball" component={Ball} />
            </World>
          </Physics>
        </Suspense>
      </Canvas>
      <Cutscenes skipLabel={ui ? undefined : null} />
      {ui && <LoadingOverlay />}
      {ui && world && <Hud world={world} sheet={sheet} onSheet={setSheet} session={session} onJoin={join} />}
    </>
  )
}
