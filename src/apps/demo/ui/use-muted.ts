import { useState } from 'react'

/** Apart from the save, which "begin again" erases. */
const KEY = 'seamwalk demo muted'

function wasMuted(): boolean {
  try {
    return localStorage.getItem(KEY) === 'true'
  } catch {
    // The browser forbids storage.
    return false
  }
}

/** Whether the sound is off, which is remembered over a reload. */
export function useMuted(): [boolean, (muted: boolean) => void] {
  const [muted, setMuted] = useState(wasMuted)
  function choose(next: boolean): void {
    setMuted(next)
    try {
      localStorage.setItem(KEY, String(next))
    } catch {
      // The storage is full or forbidden, so the choice lasts for this visit.
    }
  }
  return [muted, choose]
}
