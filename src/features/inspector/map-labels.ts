/** A rectangle of a canvas, in CSS pixels. */
export interface Rect {
  left: number
  top: number
  right: number
  bottom: number
}

/** A name, and the part of the map that it names. */
export interface Label {
  text: string
  area: Rect
}

const LINE_HEIGHT = 12
/** Fewer letters of a name say nothing. */
const FEWEST_LETTERS = 4

const overlap = (a: Rect, b: Rect): boolean =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom

/** A text cut to a width. It loses its middle, since names that are alike differ at one end or the other. */
function shortened(pen: CanvasRenderingContext2D, text: string, width: number): string | null {
  if (pen.measureText(text).width <= width) return text
  const letters = [...text]
  for (let kept = letters.length - 1; kept >= FEWEST_LETTERS; kept--) {
    const cut = `${letters.slice(0, Math.ceil(kept / 2)).join('')}…${letters.slice(-Math.floor(kept / 2)).join('')}`
    if (pen.measureText(cut).width <= width) return cut
  }
  return null
}

/** Writes each label in the part of its area that is on a square canvas. One that would cover an earlier one is left out. */
export function drawLabels(pen: CanvasRenderingContext2D, size: number, labels: readonly Label[]): void {
  pen.font = '10px system-ui, sans-serif'
  pen.textAlign = 'center'
  pen.textBaseline = 'middle'
  const taken: Rect[] = []
  for (const { text, area } of labels) {
    const [left, top] = [Math.max(0, area.left), Math.max(0, area.top)]
    const [right, bottom] = [Math.min(size, area.right), Math.min(size, area.bottom)]
    const shown = right - left > LINE_HEIGHT && bottom > top ? shortened(pen, text, right - left - 4) : null
    if (!shown) continue
    const half = pen.measureText(shown).width / 2
    const x = (left + right) / 2
    // Above the middle, where links meet and the player often starts.
    const y = Math.max(LINE_HEIGHT / 2, top + (bottom - top) / 4)
    const rect = { left: x - half, top: y - LINE_HEIGHT / 2, right: x + half, bottom: y + LINE_HEIGHT / 2 }
    if (rect.bottom > size || taken.some((other) => overlap(rect, other))) continue
    taken.push(rect)
    pen.fillText(shown, x, y)
  }
}
