import { Physics } from '@react-three/rapier'
import type { ReactNode } from 'react'
import { ConnectPhysics } from 'seamwalk/react'

/** All that needs Rapier, which is most of the script. */
export const Solid = (): ReactNode => (
  <Physics>
    <ConnectPhysics />
  </Physics>
)
