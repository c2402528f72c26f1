import { formatBytes, type WorldApi, type ZoneInfo, type ZoneLoad } from '../../world/api/index.ts'
import { element } from '../dom.ts'
import { COLOURS } from './palette.ts'

/** A cell of a split file goes by the end of its id: `@2_-1` for `town@2_-1`. */
export const shortNameOf = ({ id, file }: ZoneInfo): string => (id === file ? id : id.slice(file.length))

/** A cell shows one line. `title` is all of what may be cut off. */
const cellOf = (text: string, title = text): HTMLElement => element('td', { title }, text)

function reasonOf({ id, reason }: ZoneLoad, { store, zones }: WorldApi): HTMLElement {
  if (reason === 'mode') return cellOf('the mode’s scene')
  const { occupied } = store.getState()
  if (reason === 'occupied') return cellOf(occupied.includes(id) ? 'occupied' : 'just left')
  if (reason !== 'neighbour') return cellOf(reason)
  const next = occupied
    .flatMap((each) => zones.get(each) ?? [])
    .filter(({ neighbours }) => neighbours.some((each) => each === id))
  if (next.length === 0) return cellOf('next to a zone just left')
  const name = next[0].file === zones.get(id)?.file ? shortNameOf(next[0]) : next[0].id
  const title = `next to ${next.map((zone) => zone.id).join(', ')}`
  return cellOf(`next to ${next.length > 1 ? `${next.length} zones` : name}`, title)
}

function noteOf({ error, cost, coarseness }: ZoneLoad): string | null {
  if (error) return error.message
  if (!cost) return null
  const full = `full detail ${formatBytes(cost.fullMemory)}, download ${formatBytes(cost.fullDownload)}`
  return coarseness >= 1.05 ? `${full}, ${coarseness.toFixed(1)} × coarse` : full
}

/** A zone's row, which ends with what it holds now, and below it what needs more room than a cell has. */
function rowsOfZone(load: ZoneLoad, world: WorldApi): HTMLElement[] {
  const { id, state, isVisualOnly, cost } = load
  const zone = world.zones.get(id)
  const name = cellOf(zone ? shortNameOf(zone) : id, id)
  const status = cellOf(isVisualOnly && state === 'ready' ? 'drawn' : state)
  status.style.color = COLOURS[state]
  const memory = cellOf(cost ? formatBytes(cost.memory) : '', 'On the GPU now')
  const row = element('tr', {}, name, status, reasonOf(load, world), memory)
  const note = noteOf(load)
  return note === null ? [row] : [row, element('tr', {}, element('td', { colSpan: 4 }, note))]
}

/** Whole files come before split ones, whose cells are under their file's name. */
export function zoneRows(loads: readonly ZoneLoad[], world: WorldApi): HTMLElement[] {
  const whole: HTMLElement[] = []
  const split = new Map<string, HTMLElement[]>()
  function rowsUnder(file: string): HTMLElement[] {
    const rows = split.get(file) ?? [element('tr', {}, element('th', { colSpan: 4, title: file }, file))]
    split.set(file, rows)
    return rows
  }
  for (const load of loads) {
    const file = world.zones.get(load.id)?.file ?? load.id
    const rows = file === load.id ? whole : rowsUnder(file)
    rows.push(...rowsOfZone(load, world))
  }
  return [whole, ...split.values()].flat()
}
