import type { Task } from './harness.ts'

const [WIDTH, LEFT, PANEL, GAP] = [760, 56, 110, 34]
const FRAME_MS = 1000 / 60

/** One panel for each contender, on the same scales: the longest task in each column of pixels, along the walk. */
export function plotTasks(series: Record<string, Task[]>): string {
  const all = Object.values(series).flat()
  const top = Math.ceil(all.reduce((most, { ms }) => Math.max(most, ms), 0) / 50) * 50
  const seconds = all.reduce((most, { at }) => Math.max(most, at), 0)
  const xOf = (at: number): number => LEFT + Math.round(((WIDTH - LEFT - 12) * at) / seconds)
  const panels = Object.entries(series).map(([name, tasks], i) => {
    const base = (i + 1) * (PANEL + GAP)
    const yOf = (ms: number): string => (base - (PANEL * ms) / top).toFixed(1)
    const columns = new Map<number, number>()
    for (const { at, ms } of tasks) columns.set(xOf(at), Math.max(ms, columns.get(xOf(at)) ?? 0))
    const bars = [...columns].map(([x, ms]) => `M${x} ${base}V${yOf(ms)}`).join('')
    return [
      `<text x="${LEFT}" y="${base - PANEL - 8}" font-weight="600">${name}: longest ${Math.max(...columns.values()).toFixed(1)} ms</text>`,
      ...[0, top].map((ms) => `<text x="${LEFT - 6}" y="${yOf(ms)}" dy="4" text-anchor="end">${ms} ms</text>`),
      `<path d="M${LEFT} ${yOf(top)}V${base}H${WIDTH - 12}" fill="none" stroke="#999"/>`,
      `<path d="M${LEFT} ${yOf(FRAME_MS)}H${WIDTH - 12}" stroke="#999" stroke-dasharray="3 4"/>`,
      `<path d="${bars}" stroke="${name === 'Seamwalk' ? '#1f7a4d' : '#c2452d'}" stroke-width="1.5"/>`,
    ].join('\n')
  })
  const height = panels.length * (PANEL + GAP) + 28
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="12" fill="#222">
<title>Main-thread tasks along the walk</title>
<rect width="${WIDTH}" height="${height}" fill="#fff"/>
${panels.join('\n')}
<text x="${LEFT}" y="${height - 8}">Main-thread tasks over ${seconds.toFixed(0)} s of walking. The dashed line is one frame at 60 Hz.</text>
</svg>
`
}
