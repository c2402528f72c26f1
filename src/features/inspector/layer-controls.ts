import type { LayerName, PluginContext, WorldInfo } from '../../world/api/index.ts'
import { element } from '../dom.ts'
import { releaseKeysAfterPointer } from './detail-controls.ts'

/** A box for each layer of the open world, which shows whether it is on, and switches it. */
export function createLayerChoice({ world }: PluginContext): { element: HTMLElement; redraw(): void } {
  const row = element('p', { role: 'group', ariaLabel: 'Layers' })
  let listedFor: WorldInfo | null = null
  let boxes = new Map<LayerName, HTMLInputElement>()
  let changesUnderWay = 0

  function apply(): void {
    changesUnderWay++
    const ticked = [...boxes].flatMap(([name, box]) => (box.checked ? name : []))
    world
      .setLayers(ticked)
      .catch(reportError)
      .finally(() => changesUnderWay--)
  }

  function list(names: readonly LayerName[]): void {
    boxes = new Map(names.map((name) => [name, element('input', { type: 'checkbox', onchange: apply })]))
    for (const box of boxes.values()) releaseKeysAfterPointer(box)
    row.replaceChildren('Layers', ...[...boxes].map(([name, box]) => element('label', {}, box, ` ${name}`)))
    row.style.display = names.length > 0 ? '' : 'none'
  }

  list([])
  return {
    element: row,
    redraw() {
      if (world.info() !== listedFor) list(world.info()?.layers ?? [])
      listedFor = world.info()
      // Meanwhile, the boxes show what was asked for.
      if (changesUnderWay > 0) return
      for (const [name, box] of boxes) box.checked = world.store.getState().layers.includes(name)
    },
  }
}
