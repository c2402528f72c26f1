import { memoryOf } from '../../format/manifest.ts'
import type { AssetStatus } from '../../streaming/life-cycle.ts'
import { MB } from '../../streaming/plan.ts'
import type { World } from '../../three/create-world.ts'
import { element } from '../dom.ts'
import { createFrameGraph } from './frame-graph.ts'
import { drawMap } from './map.ts'
import { type OutlineKind, showOutlines } from './outlines.ts'
import { COLOURS } from './palette.ts'

const WIDTH = 280
const GRAPH_HEIGHT = 40
const REDRAW_MS = 100

const STYLE = `
:where(.seamwalk-inspector){position:fixed;z-index:999;top:12px;right:12px;display:grid;gap:8px;width:${WIDTH}px;max-height:calc(100% - 48px);
  padding:12px;overflow:hidden auto;border-radius:12px;font:12px/1.4 system-ui,sans-serif;color:#eef3f6;background:#14202be6}
:where(.seamwalk-inspector canvas,.seamwalk-inspector meter,.seamwalk-inspector table){display:block;width:100%}
:where(.seamwalk-inspector canvas){border-radius:6px;background:#0004}
:where(.seamwalk-inspector table){display:table;border-spacing:0}
:where(.seamwalk-inspector td){padding:1px 6px 1px 0;vertical-align:top;overflow-wrap:anywhere}
:where(.seamwalk-inspector td:nth-child(even)){white-space:nowrap}
:where(.seamwalk-inspector p){display:flex;flex-wrap:wrap;gap:0 10px;margin:0}`

function reasonOf({ request, error }: AssetStatus, { streamer, store }: World): string {
  if (error) return error.message
  if (request.kind === 'scene') return 'the mode’s scene'
  const { occupied } = store.getState()
  if (request.reason === 'occupied') return occupied.includes(request.id) ? 'occupied' : 'just left'
  if (request.reason !== 'neighbour') return request.reason
  const next = occupied.filter((id) => streamer?.graph.zones.get(id)?.neighbours.includes(request.id))
  return next.length > 0 ? `next to ${next.join(', ')}` : 'next to a zone just left'
}

function rowsOf(world: World): HTMLElement[] {
  const closeups = [...(world.streamer?.assets.values() ?? [])].filter(
    ({ request }) => request.kind === 'closeup' || request.kind === 'scene',
  )
  return closeups
    .sort((a, b) => a.request.priority - b.request.priority)
    .map((asset) => {
      const cells = [
        asset.request.id,
        asset.state,
        reasonOf(asset, world),
        `${(memoryOf(asset.request.asset) / MB).toFixed(1)} MB`,
      ].map((text) => element('td', {}, text))
      cells[1].style.color = COLOURS[asset.state]
      return element('tr', {}, ...cells)
    })
}

function canvasOf(ariaLabel: string, height: number): CanvasRenderingContext2D {
  const canvas = element('canvas', {
    role: 'img',
    ariaLabel,
    width: WIDTH * devicePixelRatio,
    height: height * devicePixelRatio,
  })
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D
  pen.scale(devicePixelRatio, devicePixelRatio)
  return pen
}

/** Opens the inspector's panel on a world. Returns its dispose. */
export function openInspector(world: World): () => void {
  const [map, graph] = [canvasOf('Map of the zones', WIDTH), canvasOf('Frame times', GRAPH_HEIGHT)]
  const frames = createFrameGraph()
  const [memory, meter, timing, table] = [element('span'), element('meter'), element('span'), element('table')]
  const outlines = new Map<OutlineKind, () => void>()

  function toggleOf(kind: OutlineKind): HTMLElement {
    const box = element('input', { type: 'checkbox' })
    box.onchange = () => {
      outlines.get(kind)?.()
      if (box.checked) outlines.set(kind, showOutlines(world, kind))
      else outlines.delete(kind)
      // Or the box would keep the key that makes the player jump.
      if (!box.matches(':focus-visible')) box.blur()
    }
    return element('label', {}, box, ` Show ${kind}`)
  }
  const legend = Object.entries(COLOURS).map(([state, colour]) => {
    const swatch = element('span', {}, '■ ')
    swatch.style.color = colour
    return element('span', {}, swatch, state)
  })
  const panel = element(
    'section',
    { className: 'seamwalk-inspector', ariaLabel: 'Seamwalk inspector' },
    element('style', {}, STYLE),
    map.canvas,
    element('p', {}, ...legend),
    element('label', {}, memory, meter),
    element('div', {}, timing, graph.canvas),
    element(
      'p',
      {},
      toggleOf('triggers'),
      toggleOf('colliders'),
      ...(world.game?.snapshot() ? [toggleOf('spawns')] : []),
    ),
    table,
  )

  function redraw(): void {
    const [value, max] = [world.store.getState().memoryMB, world.streamer?.graph.manifest.settings.memoryMB ?? 1]
    drawMap(map, WIDTH, world)
    frames.draw(graph, WIDTH, GRAPH_HEIGHT)
    Object.assign(meter, { max, high: max * 0.9, value })
    memory.textContent = `Memory ${value.toFixed(1)} of ${max} MB`
    timing.textContent = frames.summary()
    const rows = rowsOf(world)
    // Left alone while nothing changes, so that its text can be selected.
    if (rows.map((row) => row.textContent).join('') !== table.textContent) table.replaceChildren(...rows)
  }
  let [last, drawnAt] = [0, -Infinity]
  let request = requestAnimationFrame(function onFrame(time) {
    if (last > 0) frames.add(time - last)
    last = time
    if (time - drawnAt >= REDRAW_MS) {
      drawnAt = time
      redraw()
    }
    request = requestAnimationFrame(onFrame)
  })
  document.body.append(panel)
  return () => {
    cancelAnimationFrame(request)
    for (const hide of outlines.values()) hide()
    panel.remove()
  }
}
