import { createContext, useContext, useEffect, useMemo } from 'react'
import { useStore } from 'zustand'
import { createStore } from 'zustand/vanilla'
import type { Plugin, PluginContext, WorldApi } from '../world/api/index.ts'

export const WorldContext = createContext<PluginContext | null>(null)

/**
 * Every `<World>` that is mounted, oldest first. React's context does not leave a `<Canvas>`, so this is the only way in
 * which an overlay outside the canvas can find a world.
 */
export const mountedWorlds = createStore<readonly PluginContext[]>(() => [])

export interface WorldChoice {
  /** For a page with several worlds: the one that is meant, from `<World ref>`. Default: the enclosing one, or else the newest. */
  world?: WorldApi | null
}

export function useEnclosingWorld(user: string): PluginContext {
  const context = useContext(WorldContext)
  if (!context) throw new Error(`${user} must be used inside a <World>.`)
  return context
}

/** The worlds that a component which may stand anywhere can mean: the chosen, or else the enclosing, or else all. */
export function useCandidateWorlds(chosen: WorldChoice['world']): readonly PluginContext[] {
  const enclosing = useContext(WorldContext)
  const all = useStore(mountedWorlds)
  return useMemo(() => {
    if (chosen !== undefined) return all.filter(({ world }) => world === chosen)
    return enclosing ? [enclosing] : all
  }, [chosen, enclosing, all])
}

/** The newest of those. Null until it is mounted. */
export const useChosenWorld = (chosen: WorldChoice['world']): PluginContext | null =>
  useCandidateWorlds(chosen).at(-1) ?? null

/** Keeps a plugin in a world while the component is mounted. */
export function usePlugin(context: PluginContext | null, plugin: Plugin | null): void {
  useEffect(() => (plugin ? context?.world.addPlugin(plugin) : undefined), [context, plugin])
}
