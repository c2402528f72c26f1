interface Pixel {
  x: number
  y: number
}

/** A pointer that is down. It is only a `press` until it has moved farther than a hand trembles. */
export interface Drag extends Pixel {
  is: 'press' | 'look' | 'stick' | 'pinch'
  pointerType: string
  from: Pixel & { time: number }
}

/** The factor by which one step of `zoom` changes a camera's distance. */
export const ZOOM_STEP = 1.15
/** The pixels by which a click or a tap may move. */
const JITTER = { mouse: 6, other: 12 }

const pixelsBetween = (a: Pixel, b: Pixel): number => Math.hypot(a.x - b.x, a.y - b.y)

export function beginDrag({ pointerType, clientX: x, clientY: y, timeStamp: time }: PointerEvent): Drag {
  return { is: 'press', pointerType, from: { x, y, time }, x, y }
}

/** Returns whether it is now too far from its start for a click or a tap. */
export function moveDrag(drag: Drag, { clientX, clientY }: PointerEvent): boolean {
  drag.x = clientX
  drag.y = clientY
  return pixelsBetween(drag, drag.from) > JITTER[drag.pointerType === 'mouse' ? 'mouse' : 'other']
}

export const isOnLeft = ({ from }: Drag, { left, width }: DOMRect): boolean => from.x < left + width / 2

/** Two thumbs that walk and look are on different halves, and seldom set out along the line between them. */
function isPinch(drag: Drag, other: Drag, canvas: DOMRect): boolean {
  if (isOnLeft(drag, canvas) === isOnLeft(other, canvas)) return true
  const spread = pixelsBetween(drag, other.from) - pixelsBetween(drag.from, other.from)
  const isAlongLine = Math.abs(spread) > 0.8 * pixelsBetween(drag, drag.from)
  const haveLandedTogether = Math.abs(drag.from.time - other.from.time) < 150
  return isAlongLine && haveLandedTogether
}

/** Decides what a press that has begun to move is. `other` is a second pointer that is down. */
export function chooseGesture(drag: Drag, other: Drag | undefined, canvas: DOMRect): void {
  if (drag.pointerType !== 'touch') drag.is = 'look'
  else if (other?.is === 'press' && isPinch(drag, other, canvas)) drag.is = other.is = 'pinch'
  else drag.is = isOnLeft(drag, canvas) ? 'stick' : 'look'
}

/** The steps of `zoom` as one finger moves, while the other is at `other`. */
export function zoomOfPinch(from: Pixel, to: Pixel, other: Pixel): number {
  return Math.log((pixelsBetween(from, other) + 1) / (pixelsBetween(to, other) + 1)) / Math.log(ZOOM_STEP)
}
