import { useStore } from '@react-three/fiber'
import { type ReactNode, type Ref, useEffect, useImperativeHandle, useRef } from 'react'
import type { Group } from 'three'
import { createPlayer, type PlayerTuning } from '../features/player/player.ts'
import { BODY } from '../rapier/character.ts'
import { useMounted } from './context.ts'

export interface PlayerProps extends Partial<PlayerTuning> {
  /** The group that holds the avatar: its origin is at the feet, and it faces +Z. */
  ref?: Ref<Group>
  /** The avatar, in place of the built-in one. */
  children?: ReactNode
}

const DefaultAvatar = (): ReactNode => (
  <>
    <mesh position-y={BODY.height / 2} castShadow>
      <capsuleGeometry args={[BODY.radius, BODY.height - 2 * BODY.radius, 6, 16]} />
      <meshStandardMaterial color="#f2703c" roughness={0.6} />
    </mesh>
    <mesh position={[0, BODY.height - 0.33, 0.2]} rotation-z={Math.PI / 2}>
      <capsuleGeometry args={[0.11, 0.16, 4, 8]} />
      <meshStandardMaterial color="#1d2b3a" roughness={0.25} />
    </mesh>
  </>
)

/** A character that walks, runs and jumps, with a following camera, on keyboard and mouse, gamepad and touch. */
export function Player({
  ref,
  children,
  walkSpeed = 4,
  runSpeed = 8,
  jumpHeight = 1.2,
  cameraDistance = 5,
  controls = true,
}: PlayerProps): ReactNode {
  const { world, engine } = useMounted('<Player>')
  const root = useStore()
  const avatar = useRef<Group>(null)
  const now: PlayerTuning = { walkSpeed, runSpeed, jumpHeight, cameraDistance, controls }
  const tuning = useRef(now)
  tuning.current = now
  useImperativeHandle(ref, () => avatar.current as Group, [])

  useEffect(() => {
    if (!avatar.current || !engine.isAlive()) return
    const { gl, invalidate } = root.getState()
    const camera = (): ReturnType<typeof root.getState>['camera'] => root.getState().camera
    return createPlayer({
      world,
      engine,
      canvas: gl.domElement,
      avatar: avatar.current,
      camera,
      tuning: () => tuning.current,
      invalidate,
    })
  }, [world, engine, root])

  return (
    <group ref={avatar} name="player">
      {children === undefined ? <DefaultAvatar /> : children}
    </group>
  )
}
