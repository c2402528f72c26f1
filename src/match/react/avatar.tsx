import { useFrame } from '@react-three/fiber'
import { type ComponentType, type ReactNode, useEffect, useMemo, useRef } from 'react'
import { CanvasTexture, type Group, MathUtils, SRGBColorSpace } from 'three'
import { element } from '../../features/dom.ts'
import type { Vec3 } from '../../format/space.ts'
import { BODY } from '../../rapier/character.ts'
import type { Engine } from '../../rapier/engine.ts'
import { useMounted } from '../../react/context.ts'
import type { GameClient } from '../client/client.ts'
import type { PlayerView } from '../rules/view.ts'

/** What the component of another player's avatar is given. Its origin is at the feet, and it faces +Z. */
export interface AvatarProps {
  player: PlayerView
}

export const Capsule = ({ player }: AvatarProps): ReactNode => (
  <mesh position-y={BODY.height / 2} castShadow>
    <capsuleGeometry args={[BODY.radius, BODY.height - 2 * BODY.radius, 6, 16]} />
    <meshStandardMaterial color={player.colour} roughness={0.6} />
  </mesh>
)

const TAG = { width: 512, height: 64, metres: 0.32 }

function NameTag({ name }: { name: string }): ReactNode {
  const texture = useMemo(() => {
    const pen = element('canvas', { width: TAG.width, height: TAG.height }).getContext('2d') as CanvasRenderingContext2D
    Object.assign(pen, { font: '600 44px system-ui, sans-serif', textAlign: 'center', textBaseline: 'middle' })
    Object.assign(pen, { lineWidth: 8, lineJoin: 'round', strokeStyle: '#14202b', fillStyle: '#fff' })
    for (const write of [pen.strokeText, pen.fillText])
      write.call(pen, name, TAG.width / 2, TAG.height / 2, TAG.width - 16)
    return Object.assign(new CanvasTexture(pen.canvas), { colorSpace: SRGBColorSpace })
  }, [name])
  useEffect(() => () => texture.dispose(), [texture])
  return (
    <sprite position-y={BODY.height + 0.4} scale={[(TAG.metres * TAG.width) / TAG.height, TAG.metres, 1]}>
      <spriteMaterial map={texture} depthWrite={false} toneMapped={false} />
    </sprite>
  )
}

/** A bot knows no ground, so it is drawn on whatever is solid within this many metres above or below it. */
const BOT_REACH = 2.5

function groundNear({ rapier, world }: Engine, [x, y, z]: Vec3): number {
  const { ONLY_FIXED, EXCLUDE_SENSORS } = rapier.QueryFilterFlags
  const ray = new rapier.Ray({ x, y: y + BOT_REACH, z }, { x: 0, y: -1, z: 0 })
  return (
    y + BOT_REACH - (world.castRay(ray, 2 * BOT_REACH, true, ONLY_FIXED | EXCLUDE_SENSORS)?.timeOfImpact ?? BOT_REACH)
  )
}

interface RemotePlayerProps extends AvatarProps {
  client: GameClient
  avatar: ComponentType<AvatarProps>
}

/** Another player or a bot. It is no observer, so nothing is streamed for it. */
export function RemotePlayer({ client, player, avatar: Avatar }: RemotePlayerProps): ReactNode {
  const { engine } = useMounted('<Game>')
  const group = useRef<Group>(null)
  useFrame((_, seconds) => {
    const [object, pose] = [group.current, client.poseBuffers.get(player.id)?.advance(seconds)]
    if (!object) return
    const ease = object.visible ? 1 - Math.exp(-14 * seconds) : 1
    object.visible = Boolean(pose)
    if (!pose) return
    const [x, y, z] = pose.position
    object.position.set(
      x,
      player.isBot ? MathUtils.lerp(object.position.y, groundNear(engine, pose.position), ease) : y,
      z,
    )
    object.rotation.y += (MathUtils.euclideanModulo(pose.yaw - object.rotation.y, 2 * Math.PI) - Math.PI) * ease
  })
  return (
    <group ref={group} name={`player ${player.id}`} visible={false}>
      <Avatar player={player} />
      <NameTag name={player.name} />
    </group>
  )
}
