import source from 'virtual:seamwalk'
import { KeyboardControls } from '@react-three/drei'
import { Canvas } from '@react-three/fiber'
import { Physics } from '@react-three/rapier'
import type { ReactNode } from 'react'
import { Ambience, LoadingOverlay, World } from 'seamwalk/react'
import { Car } from './car.tsx'

const KEYS = [
  { name: 'drive', keys: ['KeyW', 'ArrowUp'] },
  { name: 'reverse', keys: ['KeyS', 'ArrowDown'] },
  { name: 'left', keys: ['KeyA', 'ArrowLeft'] },
  { name: 'right', keys: ['KeyD', 'ArrowRight'] },
]

export const App = (): ReactNode => (
  <KeyboardControls map={KEYS}>
    <Canvas camera={{ fov: 60, near: 0.5, far: 5000 }}>
      <Physics>
        <World source={source} expose>
          <Ambience />
          <Car />
          <LoadingOverlay />
        </World>
      </Physics>
    </Canvas>
  </KeyboardControls>
)
