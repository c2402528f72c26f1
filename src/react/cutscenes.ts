import { useEffect } from 'react'
import { directCutscenes } from '../features/cutscenes/cutscenes.ts'
import { element } from '../features/dom.ts'
import { isStartPressed } from '../features/player/gamepad.ts'
import { useAnyWorld } from './context.ts'

export interface CutscenesProps {
  /** Plays a cutscene each time that its volume is entered, and not only the first. */
  repeat?: boolean
  /** The words on the button that skips, or null for no bars and no button. Default: "Skip". */
  skipLabel?: string | null
}

const STYLE = `
:where(.seamwalk-cutscene){position:fixed;inset:0;z-index:998;border:solid #000;border-width:9vh 0;pointer-events:none}
:where(.seamwalk-cutscene button){position:absolute;right:24px;bottom:-4.5vh;translate:0 50%;padding:4px 14px;border:1px solid #fff8;border-radius:8px;
  font:500 14px/1.4 system-ui,sans-serif;color:#fff;background:none;pointer-events:auto;cursor:pointer}`

/** Plays the cutscenes that zones hold. Escape, Enter, its button or a gamepad's Start skips one. It may stand anywhere. */
export function Cutscenes({ repeat = false, skipLabel = 'Skip' }: CutscenesProps): null {
  const world = useAnyWorld()
  useEffect(() => {
    if (!world) return
    const { skip, dispose } = directCutscenes(world, repeat)
    const button = element('button', { type: 'button', onclick: skip }, skipLabel ?? '')
    const bars = element('div', { className: 'seamwalk-cutscene' }, element('style', {}, STYLE), button)
    const onKey = ({ code }: KeyboardEvent): void => (code === 'Escape' || code === 'Enter' ? skip() : undefined)
    const onFrame = (): void => (bars.isConnected && isStartPressed() ? skip() : undefined)
    window.addEventListener('keydown', onKey)
    world.cameraControllers.add(onFrame)
    const unsubscribe = world.store.subscribe(({ cutscene }) => {
      if (!cutscene || skipLabel === null) bars.remove()
      else if (!bars.isConnected) document.body.append(bars)
    })
    return () => {
      dispose()
      unsubscribe()
      world.cameraControllers.delete(onFrame)
      window.removeEventListener('keydown', onKey)
    }
  }, [world, repeat, skipLabel])
  return null
}
