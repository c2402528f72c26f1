import { useFrame } from '@react-three/fiber'
import { BallCollider, RigidBody } from '@react-three/rapier'
import { type ReactNode, useEffect, useMemo, useRef } from 'react'
import { type LooseThing, LooseThings, useWorld } from 'seamwalk/react'
import { type BufferGeometry, Mesh, MeshLambertMaterial, SphereGeometry, Vector3 } from 'three'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'
import kick from '../assets/kick.wav'
import { painted } from '../scenery/painted.ts'

const KICK = { reach: 0.75, speed: 15, lift: 4 }
const PANELS = ['#e2432f', '#fff', '#f0c04f', '#fff', '#2f86b4', '#fff']
const material = new MeshLambertMaterial({ vertexColors: true, flatShading: true })
const way = new Vector3()

function ballOf(radius: number): BufferGeometry {
  const angle = (2 * Math.PI) / PANELS.length
  return mergeGeometries(PANELS.map((colour, i) => painted(new SphereGeometry(radius, 2, 8, i * angle, angle), colour)))
}

/**
 * A beach ball, as large as its `ball` property says. Walking into it kicks it. It is never culled, so that a
 * tour counts its mesh on every lap, wherever it has rolled.
 */
function Ball({ body, properties }: LooseThing): ReactNode {
  const world = useWorld()
  const radius = Number(properties.ball)
  const geometry = useMemo(() => ballOf(radius), [radius])
  useEffect(() => () => geometry.dispose(), [geometry])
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
      <mesh geometry={geometry} material={material} castShadow frustumCulled={false} />
    </RigidBody>
  )
}

/** three keeps a shader only while some mesh has it. A hidden ball holds it for those that come and go with their zones. */
const sample = Object.assign(new Mesh(ballOf(1), material), { castShadow: true, visible: false })

export function Balls(): ReactNode {
  const world = useWorld()
  useEffect(() => world.warm(sample), [world])
  return <LooseThings property="ball" component={Ball} />
}
