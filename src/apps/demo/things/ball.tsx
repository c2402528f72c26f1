import { useFrame } from '@react-three/fiber'
import { BallCollider, RigidBody } from '@react-three/rapier'
import { type ReactNode, useRef } from 'react'
import { type LooseThing, useWorld } from 'seamwalk/react'
import { type BufferGeometry, Vector3 } from 'three'
import kick from '../assets/kick.wav'

const KICK = { reach: 0.75, speed: 15, lift: 4 }
const PANELS = ['#e2432f', '#fff', '#f0c04f', '#fff', '#2f86b4', '#fff']
const way = new Vector3()

/** The clouds have none either, and the two share a program. */
const dropNormals = (geometry: BufferGeometry): BufferGeometry => geometry.deleteAttribute('normal')

/**
 * A beach ball, as large as its `ball` property says. Walking into it kicks it. It is never culled, so that a
 * tour counts its meshes on every lap, wherever it has rolled.
 */
export function Ball({ body, properties }: LooseThing): ReactNode {
  const world = useWorld()
  const radius = Number(properties.ball)
  const wasTouching = useRef(false)
  useFrame(() => {
    const [ball, feet] = [body.ref.current, world.position()]
    if (!ball?.isValid() || !feet) return
    way.copy(ball.translation()).sub({ x: feet[0], y: feet[1] + radius, z: feet[2] })
    const touches = way.length() < radius + KICK.reach
    if (touches && !wasTouching.current) {
      ball.setLinvel(way.setY(0).setLength(KICK.speed).setY(KICK.lift), true)
      world.emit('audio', { kind: 'sound', src: kick })
    }
    wasTouching.current = touches
  })
  return (
    <RigidBody {...body} name="ball" colliders={false} linearDamping={0.3} angularDamping={1.6} ccd>
      <BallCollider args={[radius]} restitution={0.65} />
      {PANELS.map((colour, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the panels never change
        <mesh key={i} castShadow frustumCulled={false}>
          <sphereGeometry args={[radius, 2, 8, (i * Math.PI) / 3, Math.PI / 3]} onUpdate={dropNormals} />
          <meshLambertMaterial color={colour} flatShading />
        </mesh>
      ))}
    </RigidBody>
  )
}
