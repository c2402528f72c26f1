import source from 'virtual:seamwalk'
import { CameraControls, KeyboardControls, useKeyboardControls } from '@react-three/drei'
import { Canvas, useFrame } from '@react-three/fiber'
import { Physics } from '@react-three/rapier'
import { Ecctrl, type EcctrlHandle } from 'ecctrl'
import { type ReactNode, useRef } from 'react'
import { Ambience, LoadingOverlay, useObserver, World } from 'seamwalk/react'

const KEYS = [
  { name: 'forward', keys: ['KeyW', 'ArrowUp'] },
  { name: 'backward', keys: ['KeyS', 'ArrowDown'] },
  { name: 'leftward', keys: ['KeyA', 'ArrowLeft'] },
  { name: 'rightward', keys: ['KeyD', 'ArrowRight'] },
  { name: 'jump', keys: ['Space'] },
]

function Character(): ReactNode {
  const ecctrl = useRef<EcctrlHandle>(null)
  const camera = useRef<CameraControls>(null)
  const [, getKeys] = useKeyboardControls()
  // ecctrl's origin floats 0.8 m above the ground.
  useObserver(ecctrl, { spawn: true, hold: true, catchFalls: true, originHeight: 0.8 })
  useFrame(() => {
    if (!ecctrl.current?.body) return
    const { x, y, z } = ecctrl.current.body.translation()
    ecctrl.current.setMovement(getKeys())
    camera.current?.moveTo(x, y + 1, z)
  })
  return (
    <>
      <CameraControls ref={camera} />
      <Ecctrl ref={ecctrl} maxWalkVel={5}>
        <mesh>
          <capsuleGeometry args={[0.3, 0.6]} />
          <meshStandardMaterial color="tomato" />
        </mesh>
      </Ecctrl>
    </>
  )
}

export const App = (): ReactNode => (
  <KeyboardControls map={KEYS}>
    <Canvas camera={{ position: [0, 2, 7], fov: 60 }}>
      <Physics>
        <World source={source} expose>
          <Ambience />
          <Character />
          <LoadingOverlay />
        </World>
      </Physics>
    </Canvas>
  </KeyboardControls>
)
