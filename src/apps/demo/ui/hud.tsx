import { type ReactNode, useCallback, useEffect, useState } from 'react'
import { MatchHud, useGame } from 'seamwalk/game/react'
import { Inspector, Sound, type WorldApi } from 'seamwalk/react'
import { useStore } from 'zustand'
import { SHELLS } from '../progress.ts'
import { useProgress } from '../use-progress.ts'
import { BeginAgain } from './begin-again.tsx'
import { Chart } from './chart.tsx'
import { Ending, useEnding } from './ending.tsx'
import { Help } from './help.tsx'
import { refuseFocus, useKey } from './keys.ts'
import { titleOf } from './places.ts'
import { Play, type PlayProps } from './play.tsx'
import { Talk } from './talk.tsx'
import { useMuted } from './use-muted.ts'

export type SheetName = 'map' | 'help' | 'play' | 'ending' | 'begin again'

export interface HudProps extends Omit<PlayProps, 'onClose'> {
  world: WorldApi
  /** The sheet that is open. The app has it, since the player stands still meanwhile. */
  sheet: SheetName | null
  onSheet(sheet: SheetName | null): void
}

/** Where the player is, and what they have found. */
function Status({ world, inMatch }: { world: WorldApi; inMatch: boolean }): ReactNode {
  const place = useStore(world.store, (state) => state.place)
  const saveError = useStore(world.store, (state) => state.saveError)
  const { shells, mushrooms } = useProgress(world)
  return (
    <div className="status">
      <p className="chip place">{place && (titleOf(place) ?? place)}</p>
      <p className="chip" hidden={inMatch}>
        Shells {shells.length} of {SHELLS}
        {mushrooms > 0 && ` · Mushrooms ${mushrooms}`}
      </p>
      {saveError && <p className="chip">{saveError.message}</p>}
    </div>
  )
}

const Hint = (): ReactNode => (
  <p className="chip hint">
    <span className="for-keyboard">WASD to walk · Shift to run · Space to jump · drag to look</span>
    <span className="for-touch">
      Left thumb: drag to walk, farther to run
      <br />
      Right thumb: drag to look, tap to jump
    </span>
  </p>
)

export function Hud({ world, sheet, onSheet, ...joining }: HudProps): ReactNode {
  const { match } = useGame()
  const inMatch = match !== null && match.phase !== 'lobby'
  const inCutscene = useStore(world.store, ({ cutscene }) => cutscene !== null)
  const isShown = useStore(world.store, ({ ready }) => ready) && !inCutscene
  const isTravelling = useStore(world.store, ({ transition }) => transition !== null)
  const [muted, setMuted] = useMuted()
  const [inspecting, setInspecting] = useState(false)
  const close = (): void => onSheet(null)
  const beginAgain = (): void => onSheet('begin again')
  const showEnding = useCallback(() => onSheet('ending'), [onSheet])
  const isFree = isShown && !inMatch && sheet === null

  function toggle(name: SheetName): void {
    if (isShown) onSheet(sheet === name ? null : name)
  }
  useKey('KeyM', () => toggle('map'))
  useKey('KeyH', () => toggle('help'))
  useEnding(world, isFree && !isTravelling, showEnding)
  // A sheet is modal: it would hide a cutscene's Skip, or a round that begins, and keep the player from moving.
  const round = inMatch ? `${match.mode} ${match.round}` : null
  useEffect(() => {
    if (inCutscene || round !== null) onSheet(null)
  }, [inCutscene, round, onSheet])

  const buttons: [label: string, act: () => void][] = [
    ['Play', () => toggle('play')],
    ['Map', () => toggle('map')],
    ['Help', () => toggle('help')],
    ['Inspector', () => setInspecting(!inspecting)],
    [muted ? 'Unmute' : 'Mute', () => setMuted(!muted)],
  ]
  const shownSheet = isShown ? sheet : null
  return (
    <div className="hud" hidden={!isShown}>
      <header>
        <Status world={world} inMatch={inMatch} />
        <MatchHud />
      </header>
      <Talk world={world} isListening={isFree} />
      <footer>
        <Hint />
        <nav>
          {buttons.map(([label, act]) => (
            <button key={label} type="button" onClick={act} onMouseDown={refuseFocus}>
              {label}
            </button>
          ))}
        </nav>
      </footer>
      {shownSheet === 'play' && <Play {...joining} onClose={close} />}
      {shownSheet === 'map' && <Chart world={world} mayTravel={!inMatch} onClose={close} />}
      {shownSheet === 'help' && <Help mayBeginAgain={!inMatch} onBeginAgain={beginAgain} onClose={close} />}
      {shownSheet === 'ending' && <Ending world={world} onBeginAgain={beginAgain} onClose={close} />}
      {shownSheet === 'begin again' && <BeginAgain world={world} onClose={close} />}
      <Inspector open={inspecting} onOpenChange={setInspecting} />
      <Sound muted={muted} volume={0.7} />
    </div>
  )
}
