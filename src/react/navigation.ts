import { type ReactNode, type RefObject, useEffect, useLayoutEffect, useRef, useState } from 'react'
import { navigation } from '../features/navigation/navigation.ts'
import type { Navigation as NavigationApi, SavedAgentOptions, WorldApi } from '../world/api/index.ts'
import type { Agent, AgentObject } from '../world/api/navigation.ts'
import { useEnclosingWorld } from './context.ts'

/** The one plugin of a world's components. It runs while any of them is mounted, so their order does not matter. */
class SharedNavigation {
  readonly plugin = navigation()
  readonly #world: WorldApi
  #users = 0
  #remove: (() => void) | null = null

  constructor(world: WorldApi) {
    this.#world = world
  }

  start(): void {
    this.#remove ??= this.#world.addPlugin(this.plugin)
  }

  /** Keeps it running. Returns the cancel. */
  hold(): () => void {
    this.start()
    this.#users++
    return () => {
      this.#users--
      if (this.#users > 0) return
      this.#remove?.()
      this.#remove = null
    }
  }
}

const sharedByWorld = new WeakMap<WorldApi, SharedNavigation>()

/** The enclosing world's routes, agents and `goTo`. It is the same object for as long as that world is mounted. */
export function useNavigation(): NavigationApi {
  const { world } = useEnclosingWorld('useNavigation')
  const shared = sharedByWorld.get(world) ?? new SharedNavigation(world)
  sharedByWorld.set(world, shared)
  // It starts before any child's effect. It ends with an ordinary effect, since Suspense undoes layout effects as it hides.
  useLayoutEffect(() => shared.start(), [shared])
  useEffect(() => shared.hold(), [shared])
  return shared.plugin
}

export interface NavigationProps {
  children?: ReactNode
}

/** Keeps navigation running, with the navmesh around the player loaded, while its other users come and go. */
export function Navigation({ children }: NavigationProps): ReactNode {
  useEnclosingWorld('<Navigation>')
  useNavigation()
  return children
}

/** Makes an object an agent while the component is mounted. Null in the first render. */
export function useAgent(ref: RefObject<AgentObject | null>, options: SavedAgentOptions = {}): Agent | null {
  useEnclosingWorld('useAgent')
  const { addAgent } = useNavigation()
  const [agent, setAgent] = useState<Agent | null>(null)
  const { speed, radius, turn, saveAs } = options
  const latestSpeed = useRef(speed)
  useEffect(() => {
    latestSpeed.current = speed
    if (agent && speed !== undefined) agent.speed = speed
  }, [agent, speed])
  useEffect(() => {
    if (!ref?.current) throw new Error('useAgent needs a ref, whose object is mounted together with the component.')
    const added = addAgent(ref.current, { speed: latestSpeed.current, radius, turn, saveAs })
    setAgent(added)
    return () => added.dispose()
  }, [addAgent, ref, radius, turn, saveAs])
  return agent
}
