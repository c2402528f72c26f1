import source from 'virtual:seamwalk'
import { KeyboardControls, useKeyboardControls } from '@react-three/drei'
import { Canvas, useFrame } from '@react-three/fiber'
import { BallCollider, CoefficientCombineRule, Physics, type RapierRigidBody, RigidBody } from '@react-three/rapier'
import { type ReactNode, useRef } from 'react'
import { LoadingOverlay, useObserver, useWorld, World } from 'seamwalk/react'

const KEYS = [
  { name: 'left', keys: ['KeyA', 'ArrowLeft'] },
  { name: 'right', keys: ['KeyD', 'ArrowRight'] },
  { name: 'jump', keys: ['Space', 'KeyW', 'ArrowUp'] },
]
const RADIUS = 0.5

function Hero(): ReactNode {
  const world = useWorld()
  const body = useRef<RapierRigidBody>(null)
  const [, getKeys] = useKeyboardControls()
  useObserver(body, { spawn: true, hold: true, catchFalls: true, originHeight: RADIUS, ignoreAxis: 'z' })
  useFrame(({ camera, size }) => {
    if (!body.current) return
    const { x, y, z } = body.current.translation()
    const { left, right, jump } = getKeys()
    const { height } = world.groundAt([x, y, z])
    const canJump = height !== null && y - height < RADIUS + 0.1
    const rise = jump && canJump ? 13 : body.current.linvel().y
    body.current.setLinvel({ x: 8 * (Number(right) - Number(left)), y: rise, z: 0 }, true)
    camera.position.set(x, y + 2, 50)
    // Twenty metres from top to bottom, on any screen.
    camera.zoom = size.height / 20
    camera.updateProjectionMatrix()
  })
  return (
    <RigidBody ref={body} colliders={false} lockRotations enabledTranslations={[true, true, false]}>
      <BallCollider args={[RADIUS]} friction={0} frictionCombineRule={CoefficientCombineRule.Min} />
      <mesh>
        <sphereGeometry args={[RADIUS]} />
        <meshStandardMaterial color="tomato" />
      </mesh>
    </RigidBody>
  )
}

export const App = (): ReactNode => (
  <KeyboardControls map={KEYS}>
    <Canvas orthographic>
      <color attach="background" args={['#bfe0f2']} />
      <ambientLight intensity={1.5} />
      <directionalLight position={[1, 3, 4]} intensity={1.5} />
      <Physics gravity={[0, -25, 0]}>
        <World source={source} expose>
          <Hero />
          <LoadingOverlay />
        </World>
      </Physics>
    </Canvas>
  </KeyboardControls>
)
