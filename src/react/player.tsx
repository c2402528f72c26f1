import { type ReactNode, type Ref, useEffect, useImperativeHandle, useRef } from 'react'
import type { Group } from 'three'
import { createDefaultAvatar } from '../features/player/avatar.ts'
import { type PlayerOptions, type PlayerTuning, player } from '../features/player/player.ts'
import { useEnclosingWorld } from './context.ts'

export interface PlayerProps extends Partial<PlayerTuning> {
  /** The group that holds the avatar: its origin is at the feet, and it faces +Z. */
  ref?: Ref<Group>
  /** The avatar, in place of the built-in one. */
  children?: ReactNode
}

/** A character that walks, runs and jumps, with a following camera, on keyboard and mouse, gamepad and touch. */
export function Player({
  ref,
  children,
  walkSpeed,
  runSpeed,
  jumpHeight,
  cameraDistance,
  controls,
}: PlayerProps): ReactNode {
  const { world, physics } = useEnclosingWorld('<Player>')
  if (!physics) throw new Error('<Player> needs solid ground. Put its <World> inside <Physics>.')
  const group = useRef<Group>(null)
  // The plugin reads this one object in each frame.
  const options = useRef<PlayerOptions>({}).current
  Object.assign(options, { walkSpeed, runSpeed, jumpHeight, cameraDistance, controls })
  const hasOwnAvatar = children !== undefined
  useImperativeHandle(ref, () => group.current as Group, [])

  useEffect(() => {
    options.avatar = group.current as Group
    return world.addPlugin(player(options))
  }, [world, options])

  useEffect(() => {
    if (hasOwnAvatar) return
    const avatar = createDefaultAvatar()
    group.current?.add(avatar.object)
    return avatar.dispose
  }, [hasOwnAvatar])

  return (
    <group ref={group} name="player">
      {children}
    </group>
  )
}
