import { useMemo } from 'react'
import { type VrButtonOptions, vrButton } from '../features/xr/button.ts'
import { headset } from '../features/xr/headset.ts'
import type { HeadsetOptions } from '../features/xr/options.ts'
import { useChosenWorld, useEnclosingWorld, usePlugin, type WorldChoice } from './context.ts'

export interface VrButtonProps extends VrButtonOptions, WorldChoice {}

/** A button that enters and leaves VR, in a browser that has `immersive-vr`. It may stand anywhere. */
export function VrButton({ world, label, leaveLabel }: VrButtonProps): null {
  const plugin = useMemo(() => vrButton({ label, leaveLabel }), [label, leaveLabel])
  usePlugin(useChosenWorld(world), plugin)
  return null
}

export type HeadsetProps = HeadsetOptions

/** VR for a player of your own, or with other options for `<Player headset={false}>`. */
export function Headset({ controls, teleport, snapDegrees }: HeadsetProps): null {
  const plugin = useMemo(() => headset({ controls, teleport, snapDegrees }), [controls, teleport, snapDegrees])
  usePlugin(useEnclosingWorld('<Headset>'), plugin)
  return null
}
