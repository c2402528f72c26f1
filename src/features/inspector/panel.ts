import type { Plugin, PluginContext } from '../../world/api/index.ts'
import { addStyles, element } from '../dom.ts'
import { createBudgetSlider, createColouringChoice, legendOf } from './detail-controls.ts'
import { createFrameGraph } from './frame-graph.ts'
import { createLayerChoice } from './layer-controls.ts'
import { drawMap } from './map.ts'
import { navigationOutlines } from './navigation-outlines.ts'
import { outlines } from './outlines.ts'
import { COLOURS } from './palette.ts'
import { zoneRows } from './zone-list.ts'

const WIDTH = 280
const GRAPH_HEIGHT = 40
const REDRAW_MS = 100

const STYLE = `
:where(.seamwalk-inspector){position:fixed;z-index:999;top:12px;right:12px;display:flex;flex-direction:column;gap:8px;max-width:calc(100% - 48px);width:${WIDTH}px;max-height:calc(100% - 48px);
  padding:12px;overflow:hidden auto;overscroll-behavior:contain;border-radius:12px;font:12px/1.4 system-ui,sans-serif;color:#eef3f6;background:#14202be6}
:where(.seamwalk-inspector canvas,.seamwalk-inspector meter,.seamwalk-inspector table){display:block;width:100%}
:where(.seamwalk-inspector > *){flex:none}
:where(.seamwalk-inspector button){position:sticky;bottom:0;min-height:28px;border:0;border-radius:6px;font:inherit;color:inherit;background:#3c4a57;
  box-shadow:0 6px 0 6px #14202b;cursor:pointer}
:where(.seamwalk-inspector canvas){border-radius:6px;background:#0004}
:where(.seamwalk-inspector table){display:table;border-spacing:0;font-size:11px}
:where(.seamwalk-inspector td,.seamwalk-inspector th){padding:1px 6px 1px 0;text-align:left;white-space:nowrap;overflow:hidden;text-overflow:ellipsis}
:where(.seamwalk-inspector th){max-width:0;padding-top:4px}
:where(.seamwalk-inspector td:first-child){max-width:76px}
:where(.seamwalk-inspector td:nth-child(3)){width:100%;max-width:0}
:where(.seamwalk-inspector td:nth-child(4)){padding-right:0;text-align:right}
:where(.seamwalk-inspector td[colspan]){padding-left:10px;white-space:normal;overflow-wrap:anywhere;opacity:.8}
:where(.seamwalk-inspector .seamwalk-control){display:grid;grid-template-columns:60px 1fr;gap:8px;align-items:center}
:where(.seamwalk-inspector .seamwalk-control > *){min-width:0;margin:0;font:inherit;accent-color:#f2a03c}
@media (pointer:coarse){:where(.seamwalk-inspector .seamwalk-control > *,.seamwalk-inspector button){min-height:44px}
  :where(.seamwalk-inspector p label){line-height:44px}}
@media (max-width:560px){:where(.seamwalk-inspector){max-height:60%}}
:where(.seamwalk-inspector p){display:flex;flex-wrap:wrap;gap:0 10px;margin:0}`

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

/** Returns its dispose. */
function openPanel(context: PluginContext, onClose: (() => void) | null): () => void {
  const { world, diagnostics } = context
  const map = canvasOf('Map of the zones', WIDTH)
  const graph = canvasOf('Frame times', GRAPH_HEIGHT)
  const frames = createFrameGraph()
  const memory = element('span')
  const meter = element('meter')
  const timing = element('span')
  const table = element('table')
  const shownOutlines = new Map<string, () => void>()

  function toggleOf<Kind extends string>(kind: Kind, draw: (kind: Kind) => Plugin): HTMLElement {
    const box = element('input', { type: 'checkbox' })
    box.onchange = () => {
      shownOutlines.get(kind)?.()
      if (box.checked) shownOutlines.set(kind, world.addPlugin(draw(kind)))
      else shownOutlines.delete(kind)
      // Or the box would keep the key that makes the player jump.
      if (!box.matches(':focus-visible')) box.blur()
    }
    return element('label', {}, box, ` Show ${kind}`)
  }
  const spawnsToggle = toggleOf('spawns', outlines)
  const navigationToggles = [toggleOf('navmesh', navigationOutlines), toggleOf('routes', navigationOutlines)]
  const collidersToggle = context.physics ? [toggleOf('colliders', outlines)] : []
  const budget = createBudgetSlider(context)
  const colouring = createColouringChoice(context)
  const layers = createLayerChoice(context)
  const panel = element(
    'section',
    { className: 'seamwalk-inspector', ariaLabel: 'Seamwalk inspector' },
    map.canvas,
    element('p', {}, ...legendOf(COLOURS)),
    element('label', {}, memory, meter),
    budget.element,
    colouring.element,
    layers.element,
    element('div', {}, timing, graph.canvas),
    element('p', {}, toggleOf('triggers', outlines), ...collidersToggle, ...navigationToggles, spawnsToggle),
    table,
    ...(onClose ? [element('button', { type: 'button', onclick: onClose }, 'Close')] : []),
  )

  function redraw(): void {
    const { memoryMB: value, coarseness } = world.store.getState()
    const max = diagnostics.budgetMB() ?? 1
    drawMap(map, WIDTH, context)
    frames.draw(graph, WIDTH, GRAPH_HEIGHT)
    budget.redraw()
    layers.redraw()
    spawnsToggle.hidden = !world.game()?.snapshot()
    for (const toggle of navigationToggles) toggle.hidden = !world.info()?.navmesh
    meter.max = max
    meter.high = max * 0.9
    meter.value = value
    memory.textContent = `Memory ${value.toFixed(1)} of ${max} MB`
    if (coarseness > 1) memory.textContent += `, so textures are up to ${coarseness} times too coarse`
    timing.textContent = frames.summary()
    const rows = zoneRows(diagnostics.loads(), world)
    // Left alone while nothing changes, so that its text can be selected.
    if (rows.map((row) => row.textContent).join('') !== table.textContent) table.replaceChildren(...rows)
  }
  let last = 0
  let drawnAt = -Infinity
  let request = requestAnimationFrame(function onFrame(time) {
    if (last > 0) frames.add(time - last)
    last = time
    if (time - drawnAt >= REDRAW_MS) {
      drawnAt = time
      redraw()
    }
    request = requestAnimationFrame(onFrame)
  })
  const removeStyles = addStyles(STYLE)
  document.body.append(panel)
  return () => {
    cancelAnimationFrame(request)
    for (const hide of shownOutlines.values()) hide()
    colouring.dispose()
    panel.remove()
    removeStyles()
  }
}

/** Shows the inspector's panel, for as long as the plugin is there. With `onClose` it has a button for that. */
export const inspectorPanel = (onClose: (() => void) | null): Plugin => ({
  setup: (context) => ({ dispose: openPanel(context, onClose) }),
})
