import { type ReactNode, useLayoutEffect, useRef, useState } from 'react'
import type { WorldChoice } from '../../react/context.ts'
import { HudView } from '../hud/hud-view.ts'
import { hudClassOf, type MatchHudOptions } from '../hud/match-hud.ts'
import { useGame } from './use-game.ts'

export interface MatchHudProps extends WorldChoice, Omit<MatchHudOptions, 'parent'> {}

/** The goal, countdown, score and result of a game, and the state of its connection. Render it outside the canvas. */
export function MatchHud({ world, menu = false, className }: MatchHudProps): ReactNode {
  const status = useGame(world)
  const root = useRef<HTMLDivElement>(null)
  const [view, setView] = useState<HudView | null>(null)
  useLayoutEffect(() => {
    const made = new HudView(root.current as HTMLDivElement, menu)
    setView(made)
    return () => made.dispose()
  }, [menu])
  useLayoutEffect(() => view?.show(status), [view, status])
  return <div ref={root} className={hudClassOf(className)} />
}
