import type { BakedWorld } from '../../bake/bake-world.ts'
import { count } from '../../bake/summary.ts'
import { formatBytes } from '../../format/labels.ts'
import { memoryOf } from '../../format/manifest.ts'
import { html } from '../markup.ts'
import { contextOf, withLayers, withNavmesh } from './context.ts'
import type { Finding, PlayerProfile } from './finding.ts'
import { mapsOf } from './report-map.ts'

const STYLE = html`
:root{color-scheme:light dark;--error:#d9382b;--warning:#c98600;--calm:#3f8f5f;--path:#7c5cdb;--route:#e0489b;--faint:#8884}
body{max-width:1000px;margin:0 auto;padding:24px;font:15px/1.5 system-ui,sans-serif}
svg{width:100%;max-height:75vh;border:1px solid var(--faint);border-radius:8px}
.apart{display:grid;grid-template-columns:repeat(auto-fill,minmax(220px,1fr));gap:12px}.apart svg{height:220px}
figure{margin:0}figcaption{font-size:13px;overflow-wrap:anywhere}
svg *{vector-effect:non-scaling-stroke}
.error{--tone:var(--error)}.warning{--tone:var(--warning)}.calm{--tone:var(--calm)}
rect{fill:var(--tone);fill-opacity:.16;stroke:var(--tone)}rect.calm{fill-opacity:0}
polyline{fill:none;stroke:var(--route);stroke-width:2;stroke-linejoin:round;pointer-events:none}circle{fill:var(--tone)}
line{stroke:var(--faint);stroke-width:1.5}line.path{stroke:var(--path);stroke-dasharray:6 4}
text{text-anchor:middle;dominant-baseline:central;fill:currentColor;pointer-events:none}circle+text{fill:#fff;font-weight:700}
li{margin:8px 0;overflow-wrap:anywhere}li b{color:var(--tone)}:target{background:var(--faint)}
.wide{overflow-x:auto}td+td{white-space:nowrap}td:first-child{min-width:8em}
table{width:100%;border-collapse:collapse}td,th{padding:4px 8px;text-align:right;border-bottom:1px solid var(--faint)}
td:first-child,th:first-child{text-align:left;overflow-wrap:anywhere}`

export function verdictOf(findings: readonly Finding[], zones: number, { speed, mbps }: PlayerProfile): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length
  return `${count(errors, 'error')} and ${count(findings.length - errors, 'warning')} in ${count(zones, 'zone')}, at ${speed} m/s and ${mbps} Mbit/s.`
}

/** Whether a page is a report. Those of every release have this title. */
export const isReport = (text: string): boolean =>
  /^<!doctype html>/i.test(text) && text.includes('<title>Seamwalk check</title>')

/** One page with no script and no link to any other file. */
export async function reportOf(
  world: BakedWorld,
  findings: readonly Finding[],
  player: PlayerProfile,
): Promise<string> {
  const atStart = contextOf(withLayers(await withNavmesh(world), world.manifest.layers?.start ?? []), player)
  const items = findings.map(
    ({ severity, code, zone, message }, i) =>
      html`<li id="finding-${i}" class="${severity}"><b>${severity} ${code}</b> in ${zone}: ${message}</li>`,
  )
  const rows = world.zones.map(({ id, bytes, memory, closeup, triangles, draws, lights, neighbours }, i) => {
    const counts = [triangles, draws, lights.point + lights.spot + lights.directional, neighbours.length]
    const cells = [
      id,
      ...[bytes, memory, closeup.bytes, memoryOf(closeup)].map(formatBytes),
      ...counts.map((each) => each.toLocaleString('en')),
    ]
    return html`<tr id="zone-${i}">${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`
  })
  const heads = [
    'Zone',
    'Download',
    'Memory',
    'First download',
    'Least memory',
    'Triangles',
    'Draws',
    'Lights',
    'Neighbours',
  ]
  return html`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<title>Seamwalk check</title><style>${STYLE}</style>
<h1>Seamwalk check</h1><p>${verdictOf(findings, world.zones.length, player)}</p>
${await mapsOf(world, findings, atStart)}
<p>Seen from above, with +X to the right and +Z down. Blue ground can be reached from the start, with the layers that are on there, and grey ground cannot. Pink lines are routes from the start to a few zones. Faint lines join neighbours, and dashed lines are paths. A label that begins with @ is a cell of a split file.</p>
<h2>Findings</h2>${items.length > 0 ? html`<ol>${items}</ol>` : html`<p>None.</p>`}
<h2>Costs</h2>
<p>Download and memory are at full detail: every texture at its full size, and every mesh as exported. A zone is ready after its first download, in the least memory, and then gets the detail that the screen calls for. What zones share counts in each of them.</p>
<div class="wide"><table><tr>${heads.map((head) => html`<th>${head}</th>`)}</tr>${rows}</table></div>
</html>
`.source
}
