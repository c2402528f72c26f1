import { type ReactNode, useEffect, useState } from 'react'
import { Sound, type WorldApi } from 'seamwalk/react'
import { useStore } from 'zustand'

const HELP = matchMedia('(pointer: coarse)').matches
  ? {
      walking: 'Left thumb to walk · right thumb to look · tap to jump',
      flying: 'No ground here · left thumb to fly · right thumb to look',
    }
  : {
      walking: 'WASD to walk · Shift to run · Space to jump · drag to look · wheel to zoom · I to inspect',
      flying: 'No ground here · WASD to fly · Space and C for up and down · drag to look · I to inspect',
    }
const NOTICE_MS = 8000

/** Where the player is, the controls, and the latest error for a while. */
export function Hud({ world }: { world: WorldApi }): ReactNode {
  const place = useStore(world.store, (state) => state.place)
  const help = useStore(world.store, ({ flying }) => (flying ? HELP.flying : HELP.walking))
  const [notice, setNotice] = useState('')
  const [muted, setMuted] = useState(false)
  const [hasMusic, setHasMusic] = useState(false)
  useEffect(() => world.on('audio', () => setHasMusic(true)), [world])
  useEffect(() => world.on('error', ({ error }) => setNotice(error.message)), [world])
  useEffect(() => {
    const timer = notice ? setTimeout(() => setNotice(''), NOTICE_MS) : undefined
    return () => clearTimeout(timer)
  }, [notice])
  return (
    <>
      <p className="note place">{place}</p>
      <p className="note help">{notice || help}</p>
      {hasMusic && <Sound muted={muted} />}
      {hasMusic && (
        <button type="button" className="note mute" onClick={() => setMuted(!muted)}>
          {muted ? 'Unmute' : 'Mute'}
        </button>
      )}
    </>
  )
}
