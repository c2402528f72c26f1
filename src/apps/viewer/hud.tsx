import { type ReactNode, useEffect, useState } from 'react'
import { Sound, type Vec3, type WorldApi } from 'seamwalk/react'
import { addToolbarButton, type SiteInfo } from 'seamwalk/three'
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

/** Metres after which a visitor has learnt to walk. */
const FIRST_WALK = 2

/** Whether the player has left the place where they started. */
function useHasWalked(world: WorldApi): boolean {
  const [hasWalked, setHasWalked] = useState(false)
  useEffect(() => {
    if (hasWalked) return
    let start: Vec3 | null = null
    return world.addPlugin({
      update() {
        const feet = world.position()
        start ??= feet
        if (feet && start && Math.hypot(feet[0] - start[0], feet[2] - start[2]) > FIRST_WALK) setHasWalked(true)
      },
    })
  }, [world, hasWalked])
  return hasWalked
}

/** The zones' music, and a button in the toolbar that mutes it. */
function Music({ world }: { world: WorldApi }): ReactNode {
  const [muted, setMuted] = useState(false)
  useEffect(() => {
    let isMuted = false
    return world.addPlugin({
      setup({ host }) {
        const { element, dispose } = addToolbarButton(host.renderer.domElement, { label: 'Mute', order: 20, onClick })
        function onClick(): void {
          isMuted = !isMuted
          element.textContent = isMuted ? 'Unmute' : 'Mute'
          setMuted(isMuted)
        }
        return { dispose }
      },
    })
  }, [world])
  return <Sound muted={muted} />
}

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
  const knowsTheWay = useHasWalked(world) && isTour && !options.isDev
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
        {!isTour && (
          <p className="note place" aria-live="polite">
            {place}
          </p>
        )}
      </div>
      <p className="note help" lang="en">
        {notice || (knowsTheWay ? '' : help)}
      </p>
      {hasMusic && <Music world={world} />}
    </>
  )
}
