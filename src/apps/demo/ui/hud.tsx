import { type MouseEvent, type ReactNode, useState, useSyncExternalStore } from 'react'
import { MatchHud, useGame } from 'seamwalk/game/react'
import { Inspector, Sound, type WorldApi } from 'seamwalk/react'
import { useStore } from 'zustand'
import { countOf } from '../things/pickup.tsx'
import { Chart } from './chart.tsx'
import { Help } from './help.tsx'
import { useKey } from './keys.ts'
import { titleOf } from './places.ts'
import { Play, type PlayProps } from './play.tsx'
import { Talk } from './talk.tsx'

const SHELLS = 8
const HINT = matchMedia('(pointer: coarse)').matches
  ? 'Left thumb to walk · right thumb to look'
  : 'WASD to walk · Shift to run · Space to jump · drag to look'

/** A clicked button would keep the focus, and take the next Space, which is meant for a jump. */
const keepFocus = (event: MouseEvent): void => event.preventDefault()

export function Hud({ world, ...joining }: { world: WorldApi } & Omit<PlayProps, 'onClose'>): ReactNode {
  const { match } = useGame()
  const inMatch = match !== null && match.phase !== 'lobby'
  const { occupied, cutscene, saveError } = useStore(world.store)
  const found = useSyncExternalStore(world.state.subscribe, world.state.entries)
  const [sheet, setSheet] = useState<'map' | 'help' | 'play' | null>(null)
  const [muted, setMuted] = useState(false)
  const [inspecting, setInspecting] = useState(false)
  const close = (): void => setSheet(null)
  useKey('KeyM', () => setSheet(sheet === 'map' ? null : 'map'))
  useKey('KeyH', () => setSheet(sheet === 'help' ? null : 'help'))
  const buttons: [label: string, act: () => void][] = [
    ['Play', () => setSheet('play')],
    ['Map', () => setSheet('map')],
    ['Help', () => setSheet('help')],
    ['Inspector', () => setInspecting(!inspecting)],
    [muted ? 'Unmute' : 'Mute', () => setMuted(!muted)],
  ]
  return (
    <div className="hud" hidden={cutscene !== null}>
      <div className="corner">
        <p className="chip place">{occupied.map((zone) => titleOf(zone) ?? zone).join(' · ')}</p>
        <p className="chip" hidden={inMatch}>
          Shells {countOf('shell', found)} of {SHELLS} · Mushrooms {countOf('mushroom', found)}
        </p>
        {saveError && <p className="chip">{saveError.message}</p>}
      </div>
      <p className="chip hint">{HINT}</p>
      <nav>
        {buttons.map(([label, act]) => (
          <button key={label} type="button" onClick={act} onMouseDown={keepFocus}>
            {label}
          </button>
        ))}
      </nav>
      <Talk world={world} />
      <MatchHud />
      {sheet === 'play' && <Play {...joining} onClose={close} />}
      {sheet === 'map' && <Chart world={world} mayTravel={!inMatch} onClose={close} />}
      {sheet === 'help' && <Help world={world} onClose={close} />}
      <Inspector open={inspecting} onOpenChange={setInspecting} />
      <Sound muted={muted} volume={0.7} />
    </div>
  )
}
