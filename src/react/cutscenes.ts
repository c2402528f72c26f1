import { useMemo } from 'react'
import { type CutscenesOptions, cutscenes } from '../features/cutscenes/cutscenes.ts'
import { useChosenWorld, usePlugin, type WorldChoice } from './context.ts'

export interface CutscenesProps extends CutscenesOptions, WorldChoice {}

/** Plays the cutscenes that zones hold. Escape, Enter, its button or a gamepad's Start skips one. It may stand anywhere. */
export function Cutscenes({ world, repeat, skipLabel }: CutscenesProps): null {
  const plugin = useMemo(() => cutscenes({ repeat, skipLabel }), [repeat, skipLabel])
  usePlugin(useChosenWorld(world), plugin)
  return null
}
