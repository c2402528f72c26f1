import { type ReactNode, useEffect, useState } from 'react'
import { Sound, type WorldApi } from 'seamwalk/react'
import type { SiteInfo } from 'seamwalk/three'
import { useStore } from 'zustand'
import { Brand } from './brand.tsx'
import { options } from './options.ts'

const IS_TOUCH = matchMedia('(pointer: coarse)').matches
const HELP = IS_TOUCH
  ? {
      game: 'Tap the ground or use your left thumb to walk · right thumb to look · tap the sky to jump',
      tour: 'Tap the ground to walk · drag on the right to look · pinch for an overview',
      flying: 'No ground here · left thumb to fly · right thumb to look',
    }
  : {
      game: 'Click or WASD to walk · Shift to run · Space to jump · drag to look · wheel to zoom',
      tour: 'Click the ground or use the arrows to walk · drag to look · wheel for an overview',
      flying: 'No ground here · WASD to fly · Space and C for up and down · drag to look',
    }
const INSPECTOR_HINT = options.isDev && !IS_TOUCH ? ' · I to inspect' : ''
const NOTICE_MS = 8000

interface ViewerHudProps {
  world: WorldApi
  site: SiteInfo | null
  isTour: boolean
}

/** Whose site it is, where the player is, the controls, and the latest error for a while. */
export function Hud({ world, site, isTour }: ViewerHudProps): ReactNode {
  const place = useStore(world.store, (state) => state.place)
  const isFlying = useStore(world.store, (state) => state.flying)
  const help = (isFlying ? HELP.flying : HELP[isTour ? 'tour' : 'game']) + INSPECTOR_HINT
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
      <div className="corner">
        {site && <Brand world={world} site={site} />}
        {!isTour && <p className="note place">{place}</p>}
      </div>
      <p className="note help" lang="en">
        {notice || help}
      </p>
      {hasMusic && <Sound muted={muted} />}
      {hasMusic && (
        <button type="button" className="note mute" lang="en" onClick={() => setMuted(!muted)}>
          {muted ? 'Unmute' : 'Mute'}
        </button>
      )}
    </>
  )
}
