import world from 'virtual:seamwalk'
import { Canvas } from '@react-three/fiber'
import { Physics } from '@react-three/rapier'
import { LoadingOverlay, Player, World } from 'seamwalk/react'

export const App = () => (
  <Canvas>
    <hemisphereLight intensity={3} />
    <Physics>
      <World source={world} expose>
        <Player />
        <LoadingOverlay />
      </World>
    </Physics>
  </Canvas>
)
