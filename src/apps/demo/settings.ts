import type { ZoneId } from 'seamwalk/react'

const query = new URLSearchParams(location.search)

/** What the page's URL asks for. */
export const SETTINGS = {
  isHighQuality: query.get('quality') !== 'low',
  hasUi: query.get('ui') !== '0',
  stream: query.get('stream') !== 'off',
  memoryMB: Number(query.get('memoryMB')) > 0 ? Number(query.get('memoryMB')) : undefined,
  zone: (query.get('zone') as ZoneId) || undefined,
}
