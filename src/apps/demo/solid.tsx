import { Physics } from '@react-three/rapier'
import type { ReactNode } from 'react'
import { ConnectPhysics, LooseThings, Things } from 'seamwalk/react'
import { Ball } from './things/ball.tsx'
import { Crab } from './things/crab.tsx'

/** All that needs Rapier, which is most of the script. */
export const Solid = (): ReactNode => (
  <Physics>
    <ConnectPhysics />
    <Things property="enemy" component={Crab} />
    <LooseThings property="ball" component={Ball} />
  </Physics>
)
