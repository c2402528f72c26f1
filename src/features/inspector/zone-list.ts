import { formatBytes, shortIdOf } from '../../format/labels.ts'
import { memoryOf, type ZoneEntry } from '../../format/manifest.ts'
import type { AssetStatus } from '../../streaming/zones/life-cycle.ts'
import type { AssembledWorld } from '../../world/create-world.ts'
import { element } from '../dom.ts'
import { COLOURS } from './palette.ts'

type Parts = Pick<AssembledWorld, 'store' | 'travel'>

const zoneOf = (id: string, { travel }: Parts): ZoneEntry | undefined => travel.current.streamer?.graph.zones.get(id)

/** A cell shows one line. `title` is all of what may be cut off. */
const cellOf = (text: string, title = text): HTMLElement => element('td', { title }, text)

function reasonOf({ request }: AssetStatus, parts: Parts): HTMLElement {
  if (request.kind === 'modeScene') return cellOf('the mode’s scene')
  const { occupied } = parts.store.getState()
  if (request.reason === 'occupied') return cellOf(occupied.includes(request.id) ? 'occupied' : 'just left')
  if (request.reason !== 'neighbour') return cellOf(request.reason)
  const next = occupied.flatMap((id) => zoneOf(id, parts) ?? []).filter((zone) => zone.neighbours.includes(request.id))
  if (next.length === 0) return cellOf('next to a zone just left')
  const name = next[0].source === zoneOf(request.id, parts)?.source ? shortIdOf(next[0]) : next[0].id
  const title = `next to ${next.map(({ id }) => id).join(', ')}`
  return cellOf(`next to ${next.length > 1 ? `${next.length} zones` : name}`, title)
}

/** A zone's row, and below it what needs more room than a cell has. */
function rowsOfZone(asset: AssetStatus, coarseness: number, parts: Parts): HTMLElement[] {
  const { request, state, error } = asset
  const zone = zoneOf(request.id, parts)
  const name = cellOf(zone ? shortIdOf(zone) : request.id, request.id)
  const status = cellOf(request.kind === 'visualOnly' && state === 'ready' ? 'drawn' : state)
  status.style.color = COLOURS[state]
  const row = element('tr', {}, name, status, reasonOf(asset, parts), cellOf(formatBytes(memoryOf(request.asset))))
  const note = error?.message ?? (coarseness >= 1.05 ? `${coarseness.toFixed(1)} × coarse` : null)
  return note === null ? [row] : [row, element('tr', {}, element('td', { colSpan: 4 }, note))]
}

/** The loaded zones, most urgent first. Whole files come before split ones, whose cells are under their file's name. */
export function zoneRows(parts: Parts): HTMLElement[] {
  const { streamer, detail } = parts.travel.current
  const closeups = [...(streamer?.assets.values() ?? [])]
    .filter(({ request }) => ['closeup', 'visualOnly', 'modeScene'].includes(request.kind))
    .sort((a, b) => a.request.priority - b.request.priority)
  const coarseness = detail.coarsenessByZone()
  const whole: HTMLElement[] = []
  const split = new Map<string, HTMLElement[]>()
  function rowsUnder(source: string): HTMLElement[] {
    const rows = split.get(source) ?? [element('tr', {}, element('th', { colSpan: 4, title: source }, source))]
    split.set(source, rows)
    return rows
  }
  for (const asset of closeups) {
    const { id } = asset.request
    const source = zoneOf(id, parts)?.source ?? id
    const rows = source === id ? whole : rowsUnder(source)
    rows.push(...rowsOfZone(asset, coarseness.get(id) ?? 1, parts))
  }
  return [whole, ...split.values()].flat()
}
