// What the address and the page ask of the viewer.
import type { ZoneId } from 'seamwalk/react'
import { readPoseLink } from 'seamwalk/three'

const query = new URLSearchParams(location.search)
const text = (key: string): string | undefined => query.get(key) || undefined
const { position, yaw, pitch } = readPoseLink(location.search)
const page = document.documentElement.dataset

export const options = {
  isHighQuality: query.get('quality') !== 'low',
  hasUi: query.get('ui') !== '0',
  stream: query.get('stream') !== 'off',
  start: position ? { position, yaw, pitch } : (text('zone') as ZoneId | undefined),
  memoryMB: Number(query.get('memoryMB')) > 0 ? Number(query.get('memoryMB')) : undefined,
  server: text('server'),
  room: text('room'),
  name: text('name'),
  /** It is served by `seamwalk dev`. */
  isDev: 'dev' in page,
  /** Its URL, in a site that was built with `--offline`. */
  serviceWorker: page.offline,
  /** Until the manifest says. */
  isTour: page.view === 'tour',
}
