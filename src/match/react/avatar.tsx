import { useFrame } from '@react-three/fiber'
import { type ComponentType, type ReactNode, useEffect, useMemo, useRef } from 'react'
import { CanvasTexture, type Group, MathUtils, type Sprite, SRGBColorSpace, Vector3 } from 'three'
import { element } from '../../features/dom.ts'
import { CHARACTER } from '../../format/body.ts'
import type { Vec3 } from '../../format/space.ts'
import { useEnclosingWorld } from '../../react/context.ts'
import type { Physics } from '../../world/physics/physics.ts'
import type { GameClient } from '../client/client.ts'
import type { PlayerView } from '../rules/view.ts'

/** The props of a component that draws another player. Its origin is at the feet, and it faces +Z. */
export interface AvatarProps {
  player: PlayerView
}

export const Capsule = ({ player }: AvatarProps): ReactNode => (
  <mesh position-y={CHARACTER.height / 2} castShadow>
    <capsuleGeometry args={[CHARACTER.radius, CHARACTER.height - 2 * CHARACTER.radius, 6, 16]} />
    <meshStandardMaterial color={player.colour} roughness={0.6} />
  </mesh>
)

/** The size of a name tag's canvas in pixels, and the tag's height in the world. */
const TAG = { width: 512, height: 64, metres: 0.32 }
const TAG_PADDING = 18
/** Between these distances in metres, a tag grows so as to keep its size on the screen. */
const TAG_RANGE = { near: 8, far: 40 }

const tagPosition = new Vector3()
const cameraPosition = new Vector3()

/** White letters on a dark plate, so that they read the same before any background. */
function createNameTexture(name: string): CanvasTexture {
  const canvas = element('canvas', { width: TAG.width, height: TAG.height })
  const context = canvas.getContext('2d') as CanvasRenderingContext2D
  context.font = '600 44px system-ui, sans-serif'
  context.textAlign = 'center'
  context.textBaseline = 'middle'
  const plateWidth = Math.min(TAG.width, context.measureText(name).width + 2 * TAG_PADDING)
  context.fillStyle = '#14202b'
  context.roundRect((TAG.width - plateWidth) / 2, 0, plateWidth, TAG.height, TAG_PADDING)
  context.fill()
  context.fillStyle = '#fff'
  context.fillText(name, TAG.width / 2, TAG.height / 2, TAG.width - 2 * TAG_PADDING)
  const texture = new CanvasTexture(canvas)
  texture.colorSpace = SRGBColorSpace
  return texture
}

function NameTag({ name }: { name: string }): ReactNode {
  const texture = useMemo(() => createNameTexture(name), [name])
  useEffect(() => () => texture.dispose(), [texture])
  const sprite = useRef<Sprite>(null)
  useFrame(({ camera }) => {
    if (!sprite.current) return
    const distance = sprite.current.getWorldPosition(tagPosition).distanceTo(camera.getWorldPosition(cameraPosition))
    const height = (TAG.metres * MathUtils.clamp(distance, TAG_RANGE.near, TAG_RANGE.far)) / TAG_RANGE.near
    sprite.current.scale.set((height * TAG.width) / TAG.height, height, 1)
  })
  // It is opaque and writes depth. Blended, it would be painted over by water or glass that is sorted after it.
  return (
    <sprite ref={sprite} position-y={CHARACTER.height + 0.25} center-y={0}>
      <spriteMaterial map={texture} transparent={false} alphaTest={0.5} fog={false} toneMapped={false} />
    </sprite>
  )
}

/** A bot has no physics, so it is drawn on whatever is solid within this many metres above or below it. */
const BOT_SNAP_METRES = 2.5
/** Of the exponential easing of an avatar's turn and a bot's height, per second. */
const EASE_RATE = 14

/** The height of the ground near a position, or the position's own height if there is none. */
function groundHeightNear(physics: Physics | null, [x, y, z]: Vec3): number {
  return physics?.fixedGroundBelow([x, y + BOT_SNAP_METRES, z], 2 * BOT_SNAP_METRES) ?? y
}

interface RemotePlayerProps extends AvatarProps {
  client: GameClient
  avatar: ComponentType<AvatarProps>
}

/** Another player or a bot. It is no observer, so nothing is streamed for it. */
export function RemotePlayer({ client, player, avatar: Avatar }: RemotePlayerProps): ReactNode {
  const { physics } = useEnclosingWorld('<Game>')
  const group = useRef<Group>(null)
  useFrame((_, seconds) => {
    const pose = client.poseBuffers.get(player.id)?.advance(seconds)
    const object = group.current
    if (!object) return
    // An avatar that has just appeared is placed without easing.
    const ease = object.visible ? 1 - Math.exp(-EASE_RATE * seconds) : 1
    object.visible = Boolean(pose)
    if (!pose) return
    const [x, y, z] = pose.position
    const height = player.isBot ? MathUtils.lerp(object.position.y, groundHeightNear(physics, pose.position), ease) : y
    object.position.set(x, height, z)
    // The shorter way round to `yaw + π`, since a yaw of 0 faces -Z and an avatar faces +Z.
    const turn = MathUtils.euclideanModulo(pose.yaw - object.rotation.y, 2 * Math.PI) - Math.PI
    object.rotation.y += turn * ease
  })
  return (
    <group ref={group} name={`player ${player.id}`} visible={false}>
      <Avatar player={player} />
      <NameTag name={player.name} />
    </group>
  )
}
