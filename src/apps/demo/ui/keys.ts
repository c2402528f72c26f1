import { type MouseEvent, useEffect } from 'react'

/** Calls `act` when a key is pressed, unless the player is typing or using a shortcut. */
export function useKey(code: string, act: () => void): void {
  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const isTaken = event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey || event.altKey
      if (event.code === code && !event.repeat && !isTaken) act()
    }
    window.addEventListener('keydown', onKey)
    return () => window.removeEventListener('keydown', onKey)
  }, [code, act])
}

/** For a button's `onMouseDown`. It would keep the focus, and take the next Space, which is meant for a jump. */
export const refuseFocus = (event: MouseEvent): void => event.preventDefault()
