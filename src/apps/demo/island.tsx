import source from 'virtual:seamwalk'
import { lazy, type ReactNode, type Ref, Suspense, use } from 'react'
import { Ambience, EarlyWorld, Things, type WorldApi } from 'seamwalk/react'
import { beaconPlugin } from './beacon.ts'
import { BlankUntilReady } from './blank-until-ready.ts'
import { SAVE, savePlugin } from './island-save.ts'
import { Players, type PlayersProps } from './players.tsx'
import { Rides } from './rides/rides.tsx'
import { aboveWater } from './scenery/above-water.ts'
import { Scenery } from './scenery/scenery.tsx'
import { shaders } from './scenery/shaders.ts'
import { SETTINGS } from './settings.ts'
import { Pickup } from './things/pickup.tsx'
import { Pot } from './things/pot.tsx'
import { Villager } from './things/villager.tsx'
import { LateWalkers } from './walkers/late-walkers.tsx'

const plugins = shaders.then(({ wind }) => [wind(), aboveWater(), savePlugin, beaconPlugin])

const solid = import('./solid.tsx')
const Solid = lazy(async () => ({ default: (await solid).Solid }))

interface IslandProps extends PlayersProps {
  ref: Ref<WorldApi | null>
}

/** All that is in the canvas. */
export const Island = ({ ref, ...players }: IslandProps): ReactNode => (
  <EarlyWorld
    ref={ref}
    source={source}
    start={SETTINGS.zone}
    memoryMB={SETTINGS.memoryMB}
    stream={SETTINGS.stream}
    save={SAVE}
    plugins={use(plugins)}
    expose
  >
    <BlankUntilReady />
    <Ambience shadowReach={48} />
    <Scenery />
    <Players {...players} />
    <Things property="villager" component={Villager} />
    <Things property="pickup" component={Pickup} />
    <Things property="pot" component={Pot} />
    <Rides />
    <LateWalkers />
    <Suspense>
      <Solid />
    </Suspense>
  </EarlyWorld>
)
