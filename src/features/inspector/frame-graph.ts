import { COLOURS } from './palette.ts'

const FRAMES = 120
const TALLEST_MS = 50

/** The times between the latest frames, as bars. */
export interface FrameGraph {
  add(ms: number): void
  draw(pen: CanvasRenderingContext2D, width: number, height: number): void
  summary(): string
}

function colourOf(ms: number): string {
  if (ms > 34) return COLOURS.failed
  return ms > 18 ? COLOURS.warming : COLOURS.attached
}

export function createFrameGraph(): FrameGraph {
  const times: number[] = []
  return {
    add(ms) {
      times.push(ms)
      if (times.length > FRAMES) times.shift()
    },
    draw(pen, width, height) {
      pen.clearRect(0, 0, width, height)
      for (const [i, ms] of times.entries()) {
        const bar = Math.min(1, ms / TALLEST_MS) * height
        pen.fillStyle = colourOf(ms)
        pen.fillRect((i * width) / FRAMES, height - bar, width / FRAMES - 0.5, bar)
      }
      pen.fillStyle = '#fff6'
      pen.fillRect(0, height * (1 - 1000 / 60 / TALLEST_MS), width, 1)
    },
    summary() {
      const sorted = times.toSorted((a, b) => a - b)
      return `Frame ${(sorted[sorted.length >> 1] ?? 0).toFixed(1)} ms, worst ${(sorted.at(-1) ?? 0).toFixed(1)} ms`
    },
  }
}
