import { useEffect, useState } from 'react'
import { openInspector } from '../features/inspector/panel.ts'
import { isForThePage } from '../features/player/keyboard.ts'
import { useAnyWorld } from './context.ts'

export interface InspectorProps {
  /** The `code` of the key that opens and closes it, or null for none. Default: `KeyI`. */
  hotkey?: string | null
  /** Opens or closes it from outside, as for a button. Left out, it keeps its own state and begins closed. */
  open?: boolean
  onOpenChange?(open: boolean): void
}

/** A live map of the zones, why each is loaded, memory and frame times. It may stand anywhere, and costs nothing closed. */
export function Inspector({ hotkey = 'KeyI', open, onOpenChange }: InspectorProps): null {
  const world = useAnyWorld()
  const [own, setOwn] = useState(false)
  const isOpen = open ?? own
  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      if (event.code !== hotkey || event.repeat || isForThePage(event)) return
      setOwn(!isOpen)
      onOpenChange?.(!isOpen)
    }
    window.addEventListener('keydown', onKey)
    return () => window.removeEventListener('keydown', onKey)
  }, [hotkey, isOpen, onOpenChange])
  useEffect(() => (isOpen && world ? openInspector(world) : undefined), [isOpen, world])
  return null
}
