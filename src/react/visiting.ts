import { useMemo } from 'react'
import { type ClickToEnterOptions, clickToEnter } from '../features/click-to-enter/click-to-enter.ts'
import { type ClickToWalkOptions, clickToWalk } from '../features/click-to-walk/click-to-walk.ts'
import { type OverviewOptions, overview } from '../features/overview/overview.ts'
import { useChosenWorld, usePlugin, type WorldChoice } from './context.ts'

export interface ClickToWalkProps extends ClickToWalkOptions, WorldChoice {}

/** A click or a tap on the ground walks the `<Player>` there, round what is in the way. It may stand anywhere. */
export function ClickToWalk({ world, speed }: ClickToWalkProps): null {
  const plugin = useMemo(() => clickToWalk({ speed }), [speed])
  usePlugin(useChosenWorld(world), plugin)
  return null
}

export interface OverviewProps extends OverviewOptions, WorldChoice {}

/** A view from above of where the `<Player>` is, with what is overhead cut away. It may stand anywhere. */
export function Overview({ world, label, hotkey }: OverviewProps): null {
  const plugin = useMemo(() => overview({ label, hotkey }), [label, hotkey])
  usePlugin(useChosenWorld(world), plugin)
  return null
}

export interface ClickToEnterProps extends ClickToEnterOptions, WorldChoice {}

/** In an iframe, lets the page around it scroll until the visitor has entered. It may stand anywhere. */
export function ClickToEnter({ world, hint }: ClickToEnterProps): null {
  const plugin = useMemo(() => clickToEnter({ hint }), [hint])
  usePlugin(useChosenWorld(world), plugin)
  return null
}
