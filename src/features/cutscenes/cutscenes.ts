import type { Plugin, PluginContext, WorldApi, WorldState } from '../../world/api/index.ts'
import { isStartPressed } from '../controls/gamepad.ts'
import { isForThePage } from '../controls/keyboard.ts'
import { addStyles, element } from '../dom.ts'
import { type HasLiveOptions, LiveOptions } from '../live-options.ts'
import { CutscenePlayer } from './cutscene-player.ts'

export interface CutscenesOptions {
  /** Plays a cutscene each time that its volume is entered, and not only the first. */
  repeat?: boolean
  /** The words on the button that skips, or null for no bars and no button. Default: "Skip". */
  skipLabel?: string | null
}

const STYLE = `
:where(.seamwalk-cutscene){position:fixed;inset:0;z-index:998;border:solid #000;border-width:9vh 0;pointer-events:none}
:where(.seamwalk-cutscene button){position:absolute;right:24px;bottom:-4.5vh;translate:0 50%;padding:4px 14px;border:1px solid #fff8;border-radius:8px;
  font:500 14px/1.4 system-ui,sans-serif;color:#fff;background:none;pointer-events:auto;cursor:pointer}`

/** The black bars and the button, while a cutscene plays. */
function showBars(store: WorldApi['store'], skipLabel: string, skip: () => void): () => void {
  const button = element('button', { type: 'button', onclick: skip }, skipLabel)
  const bars = element('div', { className: 'seamwalk-cutscene' }, button)
  const removeStyles = addStyles(STYLE)
  function show({ cutscene }: WorldState): void {
    if (!cutscene) bars.remove()
    else if (!bars.isConnected) document.body.append(bars)
  }
  show(store.getState())
  const unsubscribe = store.subscribe(show)
  return () => {
    unsubscribe()
    bars.remove()
    removeStyles()
  }
}

function startCutscenes(context: PluginContext, options: LiveOptions<Required<CutscenesOptions>>): Plugin {
  const { store } = context.world
  const player = new CutscenePlayer(context, () => options.current.repeat)
  let stopShowingBars: (() => void) | null = null
  const stopFollowing = options.follow(({ skipLabel }) => {
    stopShowingBars?.()
    stopShowingBars = skipLabel === null ? null : showBars(store, skipLabel, player.skip)
  })
  function onKey(event: KeyboardEvent): void {
    if ((event.code === 'Escape' || event.code === 'Enter') && !isForThePage(event)) player.skip()
  }
  window.addEventListener('keydown', onKey)
  return {
    attach: (zone) => player.attach(zone),
    detach: (zone) => player.detach(zone),
    lateUpdate: () => player.restoreSeen(),
    update() {
      player.update()
      if (store.getState().cutscene && isStartPressed()) player.skip()
    },
    dispose() {
      player.dispose()
      stopFollowing()
      stopShowingBars?.()
      window.removeEventListener('keydown', onKey)
    },
  }
}

/** Plays the cutscenes that zones hold. Escape, Enter, its button or a gamepad's Start skips one. */
export function cutscenes(given: CutscenesOptions = {}): Plugin & HasLiveOptions<CutscenesOptions> {
  const options = new LiveOptions<Required<CutscenesOptions>>(given, ({ repeat = false, skipLabel = 'Skip' }) => ({
    repeat,
    skipLabel,
  }))
  return { setup: (context) => startCutscenes(context, options), setOptions: options.set }
}
