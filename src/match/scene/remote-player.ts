import { Group, MathUtils } from 'three'
import type { PhysicsQueries, PluginContext, Vec3 } from '../../world/api/index.ts'
import type { PoseBuffer } from '../client/pose-buffer.ts'
import type { PlayerView } from '../rules/view.ts'
import type { RemoteAvatar } from './avatar.ts'
import { NameTag } from './name-tag.ts'

/** A bot has no physics, so it is drawn on whatever is solid within this many metres above or below it. */
const BOT_SNAP_METRES = 2.5
/** Of the exponential easing of an avatar's turn and a bot's height, per second. */
const EASE_RATE = 14

/** The height of the ground near a position, or the position's own height if there is none. */
function groundHeightNear(physics: PhysicsQueries | null, [x, y, z]: Vec3): number {
  return physics?.fixedGroundBelow([x, y + BOT_SNAP_METRES, z], 2 * BOT_SNAP_METRES) ?? y
}

/** Another player or a bot, in the scene. It is no observer, so nothing is streamed for it. */
export class RemotePlayer {
  readonly #context: PluginContext
  readonly #group = new Group()
  readonly #avatar: RemoteAvatar
  #tag: NameTag | null = null

  constructor(context: PluginContext, player: PlayerView, avatar: RemoteAvatar) {
    this.#context = context
    this.#avatar = avatar
    this.#group.name = `player ${player.id}`
    this.#group.visible = false
    context.host.scene.add(this.#group.add(avatar.object))
  }

  update(player: PlayerView, poses: PoseBuffer | undefined, seconds: number): void {
    this.#move(player, poses?.advance(seconds) ?? null, seconds)
    if (this.#tag?.name !== player.name) {
      this.#tag?.dispose()
      this.#tag = new NameTag(player.name)
      this.#group.add(this.#tag.sprite)
    }
    this.#tag.scaleFor(this.#context.host.camera())
    this.#avatar.update?.(player, seconds)
  }

  dispose(): void {
    this.#group.removeFromParent()
    this.#tag?.dispose()
    this.#avatar.dispose?.()
  }

  #move({ isBot }: PlayerView, pose: ReturnType<PoseBuffer['advance']>, seconds: number): void {
    const group = this.#group
    // An avatar that has just appeared is placed without easing.
    const ease = group.visible ? 1 - Math.exp(-EASE_RATE * seconds) : 1
    group.visible = pose !== null
    if (!pose) return
    const [x, y, z] = pose.position
    const { physics } = this.#context
    group.position.set(
      x,
      isBot ? MathUtils.lerp(group.position.y, groundHeightNear(physics, pose.position), ease) : y,
      z,
    )
    // The shorter way round to `yaw + π`, since a yaw of 0 faces -Z and an avatar faces +Z.
    const turn = MathUtils.euclideanModulo(pose.yaw - group.rotation.y, 2 * Math.PI) - Math.PI
    group.rotation.y += turn * ease
  }
}
