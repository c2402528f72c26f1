import { createContext, useContext } from 'react'
import { useStore } from 'zustand'
import { createStore } from 'zustand/vanilla'
import type { Engine } from '../rapier/engine.ts'
import type { World } from '../three/create-world.ts'
import type { WorldApi } from './api.ts'

export interface Mounted {
  world: World
  engine: Engine
  api: WorldApi
}

export const WorldContext = createContext<Mounted | null>(null)

/** The world that mounted last. Context does not leave a `<Canvas>`, and an overlay may stand outside it. */
export const latestWorld = createStore<{ world: World | null }>(() => ({ world: null }))

export function useMounted(user: string): Mounted {
  const mounted = useContext(WorldContext)
  if (!mounted) throw new Error(`${user} must be used inside a <World>.`)
  return mounted
}

/** The enclosing world, or else the latest: for what may stand inside or outside the canvas. */
export function useAnyWorld(): World | null {
  const latest = useStore(latestWorld, ({ world }) => world)
  return useContext(WorldContext)?.world ?? latest
}
