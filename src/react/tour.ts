import { useMemo } from 'react'
import { type CanvasLabelOptions, canvasLabel } from '../features/canvas-label/canvas-label.ts'
import { type NotesOptions, notes } from '../features/notes/notes.ts'
import { type PlacesOptions, places } from '../features/places/places.ts'
import { type ShareLinkOptions, shareLink } from '../features/share-link/share-link.ts'
import type { Plugin } from '../world/api/index.ts'
import { useChosenWorld, usePlugin, type WorldChoice } from './context.ts'

export interface PlacesProps extends PlacesOptions, WorldChoice {}
export interface NotesProps extends NotesOptions, WorldChoice {}
export interface ShareLinkProps extends ShareLinkOptions, WorldChoice {}
export interface CanvasLabelProps extends CanvasLabelOptions, WorldChoice {}

/** Keeps a plugin in the world, and makes it again only when the content of its options changes. */
function usePluginOf<Options>(
  create: (options: Options) => Plugin,
  world: WorldChoice['world'],
  options: Options,
): null {
  const json = JSON.stringify(options)
  // biome-ignore lint/correctness/useExhaustiveDependencies: `json` stands for the options
  const plugin = useMemo(() => create(options), [create, json])
  usePlugin(useChosenWorld(world), plugin)
  return null
}

/** Lists the files' named cameras under a button, and takes the visitor to them. It may stand anywhere. */
export const Places = ({ world, ...options }: PlacesProps): null => usePluginOf(places, world, options)

/** Shows a hotspot on each object that has a `title`. It may stand anywhere. */
export const Notes = ({ world, ...options }: NotesProps): null => usePluginOf(notes, world, options)

/** Keeps the player's pose in the address, starts them there, and has a button that copies it. Mount it with the player. */
export const ShareLink = ({ world, ...options }: ShareLinkProps): null => usePluginOf(shareLink, world, options)

/** Names the canvas for screen readers, and lets the keyboard reach it. It may stand anywhere. */
export const CanvasLabel = ({ world, ...options }: CanvasLabelProps): null => usePluginOf(canvasLabel, world, options)
