import { CapsuleGeometry, Mesh, MeshStandardMaterial, type Object3D } from 'three'
import { CHARACTER } from '../../format/body.ts'
import type { PlayerView } from '../rules/view.ts'

/** What draws another player or a bot. */
export interface RemoteAvatar {
  /** Its origin is at the feet, and it faces +Z. It is put into a group that follows the player. */
  object: Object3D
  /** Called in each frame. A player's name, team and colour can change. */
  update?(player: PlayerView, seconds: number): void
  dispose?(): void
}

export type CreateAvatar = (player: PlayerView) => RemoteAvatar

/** In the team's colour. */
export function createCapsule({ colour }: PlayerView): RemoteAvatar {
  const { radius, height } = CHARACTER
  const material = new MeshStandardMaterial({ color: colour, roughness: 0.6 })
  const object = new Mesh(new CapsuleGeometry(radius, height - 2 * radius, 6, 16), material)
  object.position.y = height / 2
  object.castShadow = true
  let shownColour = colour
  return {
    object,
    update(player) {
      if (player.colour !== shownColour) material.color.set(player.colour)
      shownColour = player.colour
    },
    dispose() {
      object.geometry.dispose()
      material.dispose()
    },
  }
}
