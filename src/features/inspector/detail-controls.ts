import type { PluginContext } from '../../world/api/index.ts'
import { element } from '../dom.ts'
import { type Colouring, LEGENDS, showLevelColours } from './level-colours.ts'

/** The slider's ends as powers of two, in megabytes, and its step. */
const BUDGETS = { min: '4', max: '11', step: '0.25' }

export function legendOf(colours: Record<string, string>): HTMLElement[] {
  return Object.entries(colours).map(([name, colour]) => {
    const swatch = element('span', {}, '■ ')
    swatch.style.color = colour
    return element('span', {}, swatch, name)
  })
}

/** After a click or a touch, a control would keep the keys that move the player. */
export function releaseKeysAfterPointer(control: HTMLElement): void {
  let wasPointer = false
  for (const type of ['pointerdown', 'keydown']) {
    control.addEventListener(type, () => {
      wasPointer = type === 'pointerdown'
    })
  }
  control.addEventListener('change', () => wasPointer && control.blur())
}

/** Sets the memory budget. That holds until the world is closed, so that one can shut the panel and look. */
export function createBudgetSlider({ world, diagnostics }: PluginContext): { element: HTMLElement; redraw(): void } {
  const slider = element('input', { type: 'range', ariaLabel: 'Memory budget', ...BUDGETS })
  slider.oninput = () => {
    world.setOptions({ memoryMB: Math.round(2 ** slider.valueAsNumber) })
  }
  releaseKeysAfterPointer(slider)
  return {
    element: element('label', { className: 'seamwalk-control' }, 'Budget', slider),
    redraw() {
      const memoryMB = diagnostics.budgetMB() ?? 1
      slider.valueAsNumber = Math.log2(memoryMB)
      slider.ariaValueText = `${memoryMB} MB`
    },
  }
}

/** Chooses what the scene is coloured by, and shows the legend. */
export function createColouringChoice(context: PluginContext): { element: HTMLElement; dispose(): void } {
  const options = Object.keys(LEGENDS).map((name) => element('option', {}, name))
  const select = element('select', {}, element('option', { value: '' }, 'materials'), ...options)
  const legend = element('p')
  let cancel: (() => void) | null = null
  select.onchange = () => {
    const by = select.value as Colouring | ''
    cancel?.()
    cancel = by ? showLevelColours(context, by) : null
    legend.replaceChildren(...legendOf(by ? LEGENDS[by] : {}))
  }
  releaseKeysAfterPointer(select)
  return {
    element: element('div', {}, element('label', { className: 'seamwalk-control' }, 'Colour by', select), legend),
    dispose: () => cancel?.(),
  }
}
