import { useEffect, useMemo, useState } from 'react'
import { isForThePage } from '../features/controls/keyboard.ts'
import { inspector } from '../features/inspector/inspector.ts'
import { useChosenWorld, usePlugin, type WorldChoice } from './context.ts'

export interface InspectorProps extends WorldChoice {
  /** The `code` of the key that opens and closes it, or null for none. Default: `KeyI`. */
  hotkey?: string | null
  /** Opens or closes it from outside, as for a button. Left out, it keeps its own state and begins closed. */
  open?: boolean
  onOpenChange?(open: boolean): void
}

/** A live map of the zones, why each is loaded, memory and frame times. It may stand anywhere, and costs nothing closed. */
export function Inspector({ world, hotkey = 'KeyI', open, onOpenChange }: InspectorProps): null {
  const [isOpenByKey, setOpenByKey] = useState(false)
  const isOpen = open ?? isOpenByKey
  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      if (event.code !== hotkey || event.repeat || isForThePage(event)) return
      setOpenByKey(!isOpen)
      onOpenChange?.(!isOpen)
    }
    window.addEventListener('keydown', onKey)
    return () => window.removeEventListener('keydown', onKey)
  }, [hotkey, isOpen, onOpenChange])
  const plugin = useMemo(() => (isOpen ? inspector() : null), [isOpen])
  usePlugin(useChosenWorld(world), plugin)
  return null
}
