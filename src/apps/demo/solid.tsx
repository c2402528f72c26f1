import { Physics } from '@react-three/rapier'
import type { ReactNode } from 'react'
import { ConnectPhysics, Things } from 'seamwalk/react'
import { Balls } from './things/ball.tsx'
import { Crab } from './things/crab.tsx'

/** All that needs Rapier, which is most of the script. */
export const Solid = (): ReactNode => (
  <Physics>
    <ConnectPhysics />
    <Things property="enemy" component={Crab} />
    <Balls />
  </Physics>
)
