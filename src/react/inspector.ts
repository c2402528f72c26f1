import { useCallback, useEffect, useMemo, useRef, useState } from 'react'
import { isForThePage } from '../features/controls/keyboard.ts'
import { inspectorButton } from '../features/inspector/button.ts'
import { inspectorPanel } from '../features/inspector/panel.ts'
import { useChosenWorld, usePlugin, type WorldChoice } from './context.ts'

export interface InspectorProps extends WorldChoice {
  /** The `code` of the key that opens and closes it, or null for none. Default: `KeyI`. */
  hotkey?: string | null
  /** Shows a button that opens it. Default: on a touch screen, unless `open` is given. */
  button?: boolean
  /** Opens or closes it from outside, as for a button of the app's. Left out, it keeps its own state and begins closed. */
  open?: boolean
  onOpenChange?(open: boolean): void
}

const isTouchScreen = (): boolean => globalThis.matchMedia?.('(pointer: coarse)').matches === true

/** A live map of the zones, why each is loaded, memory and frame times. It may stand anywhere, and costs nothing closed. */
export function Inspector({ world, hotkey = 'KeyI', button, open, onOpenChange }: InspectorProps): null {
  const [ownOpen, setOwnOpen] = useState(false)
  const isOpen = open ?? ownOpen
  // In a ref, since a new callback must not rebuild the panel.
  const listener = useRef(onOpenChange)
  useEffect(() => {
    listener.current = onOpenChange
  })
  const setOpen = useCallback((next: boolean) => {
    setOwnOpen(next)
    listener.current?.(next)
  }, [])
  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      if (event.code === hotkey && !event.repeat && !isForThePage(event)) setOpen(!isOpen)
    }
    window.addEventListener('keydown', onKey)
    return () => window.removeEventListener('keydown', onKey)
  }, [hotkey, isOpen, setOpen])

  const hasButton = button ?? (open === undefined && isTouchScreen())
  const canClose = open === undefined || onOpenChange !== undefined
  const plugin = useMemo(() => {
    if (isOpen) return inspectorPanel(canClose ? () => setOpen(false) : null)
    return hasButton ? inspectorButton(() => setOpen(true)) : null
  }, [isOpen, hasButton, canClose, setOpen])
  usePlugin(useChosenWorld(world), plugin)
  return null
}
