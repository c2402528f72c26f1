import { useFrame } from '@react-three/fiber'
import { useRapier } from '@react-three/rapier'
import { useRef } from 'react'
import { type Thing, useWorld } from 'seamwalk/react'
import { Vector3 } from 'three'
import hit from '../assets/hit.wav'
import { distanceBetween } from './near.ts'

const CRAB = { speed: 3.2, reach: 1.5, restSeconds: 1.4 }
const [here, way] = [new Vector3(), new Vector3()]

/** Chases a player who comes within its `enemy` property's metres of home, and pinches. */
export function Crab({ object, position: home, properties }: Thing): null {
  const world = useWorld()
  const { rapier, world: physics } = useRapier()
  const resting = useRef(0)
  useFrame((_, elapsed) => {
    const seconds = Math.min(elapsed, 0.25)
    const player = world.position()
    const isHunting = player !== null && distanceBetween(player, home) < Number(properties.enemy)
    way.fromArray(isHunting ? player : home).sub(object.getWorldPosition(here))
    resting.current -= seconds
    if (resting.current > 0) return
    if (way.length() > CRAB.reach) {
      here.add(way.setY(0).setLength(CRAB.speed * seconds))
      const ray = new rapier.Ray({ x: here.x, y: here.y + 0.8, z: here.z }, { x: 0, y: -1, z: 0 })
      const ground = physics.castRay(
        ray,
        2,
        true,
        rapier.QueryFilterFlags.ONLY_FIXED | rapier.QueryFilterFlags.EXCLUDE_SENSORS,
      )
      if (ground)
        object.position.copy(object.parent?.worldToLocal(here.setY(here.y + 0.8 - ground.timeOfImpact)) ?? here)
      object.rotation.set(0, Math.atan2(way.x, way.z), 0)
    } else if (isHunting) {
      resting.current = CRAB.restSeconds
      world.emit('shake', { strength: 1 })
      world.emit('audio', { kind: 'sound', src: hit })
      world.emit('notice', { text: 'Ouch!' })
    }
  })
  return null
}
