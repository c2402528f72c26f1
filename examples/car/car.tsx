import { useKeyboardControls } from '@react-three/drei'
import { useFrame } from '@react-three/fiber'
import { CuboidCollider, type RapierRigidBody, RigidBody } from '@react-three/rapier'
import { type ReactNode, useRef } from 'react'
import { useObserver, type Vec3 } from 'seamwalk/react'
import { type Group, Object3D, Quaternion, Vector3 } from 'three'
import { useWheels, WHEELS } from './wheels.ts'

export function Car(): ReactNode {
  const chassis = useRef<RapierRigidBody>(null)
  const model = useRef<Group>(null)
  const [, getKeys] = useKeyboardControls()

  /** Puts the car down upright, facing as the spawn does. */
  function onTravel([x, y, z]: Vec3, yaw: number | null): void {
    chassis.current?.setTranslation({ x, y, z }, true)
    chassis.current?.setRotation(new Quaternion().setFromAxisAngle(Object3D.DEFAULT_UP, yaw ?? 0), true)
  }
  const { isHeld } = useObserver(chassis, { spawn: true, hold: true, catchFalls: true, originHeight: 0.9, onTravel })

  useWheels(chassis, () => {
    const { drive, reverse, left, right } = getKeys()
    return isHeld() ? null : { throttle: Number(drive) - Number(reverse), steering: Number(left) - Number(right) }
  })
  useFrame(({ camera }) => {
    if (!model.current) return
    model.current.localToWorld(camera.position.set(0, 3, 8))
    camera.lookAt(model.current.localToWorld(new Vector3(0, 1, 0)))
  })

  return (
    <RigidBody ref={chassis} colliders={false} canSleep={false} linearDamping={0.2} angularDamping={1}>
      <CuboidCollider args={[0.9, 0.3, 2]} mass={1000} />
      <group ref={model}>
        <mesh>
          <boxGeometry args={[1.8, 0.6, 4]} />
          <meshStandardMaterial color="tomato" />
        </mesh>
        <mesh position={[0, 0.55, 0.3]}>
          <boxGeometry args={[1.5, 0.5, 1.8]} />
          <meshStandardMaterial color="#2c3e50" />
        </mesh>
        {WHEELS.map(({ x, z }) => (
          <mesh key={`${x} ${z}`} position={[x, -0.35, z]} rotation-z={Math.PI / 2}>
            <cylinderGeometry args={[0.4, 0.4, 0.3]} />
            <meshStandardMaterial color="#222" />
          </mesh>
        ))}
      </group>
    </RigidBody>
  )
}
