import type { ReactNode } from 'react'
import { Cutscenes, LoadingOverlay, type WorldApi } from 'seamwalk/react'
import { SETTINGS } from '../settings.ts'
import { Hud, type HudProps } from './hud.tsx'

interface OverlaysProps extends Omit<HudProps, 'world'> {
  world: WorldApi | null
}

/** All that lies over the canvas. */
export const Overlays = ({ world, ...hud }: OverlaysProps): ReactNode => (
  <>
    <Cutscenes skipLabel={SETTINGS.hasUi ? undefined : null} />
    {SETTINGS.hasUi && <LoadingOverlay />}
    {SETTINGS.hasUi && world && <Hud world={world} {...hud} />}
  </>
)
