import { useStore } from '@react-three/fiber'
import { type ReactNode, type Ref, useEffect, useImperativeHandle, useLayoutEffect, useRef } from 'react'
import type { Group } from 'three'
import { createDefaultAvatar } from '../features/player/avatar.ts'
import { player } from '../features/player/player.ts'
import { type PlayerTuning, tuningOf } from '../features/player/tuning.ts'
import { useEnclosingWorld } from './context.ts'

export interface PlayerProps extends Partial<PlayerTuning> {
  /** The group that holds the avatar: its origin is at the feet, and it faces +Z. */
  ref?: Ref<Group>
  /** The avatar, in place of the built-in one. */
  children?: ReactNode
}

/** A locked pointer stays where it was clicked. While `isOn`, pointer events then aim at the middle of the picture. */
function useAimWhileLocked(isOn: boolean): void {
  const root = useStore()
  useEffect(() => {
    if (!isOn) return
    const { events, setEvents } = root.getState()
    setEvents({
      compute(event, state, previous) {
        if (document.pointerLockElement) state.raycaster.setFromCamera(state.pointer.set(0, 0), state.camera)
        else events.compute?.(event, state, previous)
      },
    })
    return () => setEvents({ compute: events.compute })
  }, [root, isOn])
}

/** A character that walks, runs and jumps, with a following camera, on keyboard and mouse, gamepad and touch. */
export function Player({ ref, children, ...props }: PlayerProps): ReactNode {
  const { world, physics } = useEnclosingWorld('<Player>')
  if (!physics) throw new Error('<Player> needs solid ground. Put its <World> inside <Physics>.')
  const group = useRef<Group>(null)
  const tuning = tuningOf(props)
  const { radius, height } = tuning
  const plugin = useRef<ReturnType<typeof player>>(null)
  const latestTuning = useRef(tuning)
  const hasOwnAvatar = children !== undefined
  useImperativeHandle(ref, () => group.current as Group, [])
  useAimWhileLocked(tuning.firstPerson)

  useLayoutEffect(() => {
    latestTuning.current = tuning
    plugin.current?.setOptions(tuning)
  })

  useEffect(() => {
    plugin.current = player({ ...latestTuning.current, avatar: group.current as Group })
    return world.addPlugin(plugin.current)
  }, [world])

  useEffect(() => {
    if (hasOwnAvatar) return
    const avatar = createDefaultAvatar({ radius, height })
    group.current?.add(avatar.object)
    return avatar.dispose
  }, [hasOwnAvatar, radius, height])

  return (
    <group ref={group} name="player">
      {children}
    </group>
  )
}
