import { element } from '../../features/dom.ts'
import type { Plugin } from '../../world/api/index.ts'
import { watchGame } from '../client/status.ts'
import { HudView } from './hud-view.ts'

export interface MatchHudOptions {
  /** Shows a button for each mode in the lobby, and one to end a match for the player who may. */
  menu?: boolean
  /** Added to its own class, `seamwalk-match`. */
  className?: string
  /** The element that it is added to. Default: the page's body. */
  parent?: HTMLElement | ShadowRoot
}

export const hudClassOf = (className = ''): string => `seamwalk-match ${className}`.trim()

/** Shows the goal, countdown, score and result of the world's game, and the state of its connection. */
export function matchHud({ menu = false, className, parent }: MatchHudOptions = {}): Plugin {
  return {
    setup({ world }) {
      const root = element('div', { className: hudClassOf(className) })
      const container = parent ?? document.body
      container.append(root)
      const view = new HudView(root, menu)
      const stopWatching = watchGame(world, (status) => view.show(status))
      return {
        dispose() {
          stopWatching()
          view.dispose()
          root.remove()
        },
      }
    },
  }
}
