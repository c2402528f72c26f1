import type { BakedWorld } from '../../bake/bake-world.ts'
import { count } from '../../bake/summary.ts'
import { memoryOf } from '../../format/manifest.ts'
import { centreOf, grow, union, type Vec3, widthOf } from '../../format/space.ts'
import { type Finding, megabytes, type PlayerProfile } from './finding.ts'

/** Markup. Whatever else is put into `html` is text, and is escaped. */
class Markup {
  constructor(readonly source: string) {}
}
type HtmlContent = Markup | string | number | HtmlContent[]

function sourceOf(content: HtmlContent): string {
  if (content instanceof Markup) return content.source
  if (Array.isArray(content)) return content.map(sourceOf).join('')
  return String(content).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`)
}

const html = (parts: TemplateStringsArray, ...contents: HtmlContent[]): Markup =>
  new Markup(String.raw({ raw: parts }, ...contents.map(sourceOf)))

const STYLE = html`
:root{color-scheme:light dark;--error:#d9382b;--warning:#c98600;--calm:#3f8f5f;--path:#7c5cdb;--faint:#8884}
body{max-width:1000px;margin:0 auto;padding:24px;font:15px/1.5 system-ui,sans-serif}
svg{width:100%;max-height:75vh;border:1px solid var(--faint);border-radius:8px}
svg *{vector-effect:non-scaling-stroke}
.error{--tone:var(--error)}.warning{--tone:var(--warning)}.calm{--tone:var(--calm)}
rect{fill:var(--tone);fill-opacity:.16;stroke:var(--tone)}circle{fill:var(--tone)}
line{stroke:var(--faint);stroke-width:1.5}line.path{stroke:var(--path);stroke-dasharray:6 4}
text{text-anchor:middle;dominant-baseline:central;fill:currentColor;pointer-events:none}circle+text{fill:#fff;font-weight:700}
li{margin:8px 0;overflow-wrap:anywhere}li b{color:var(--tone)}:target{background:var(--faint)}
table{width:100%;border-collapse:collapse}td,th{padding:4px 8px;text-align:right;border-bottom:1px solid var(--faint)}
td:first-child,th:first-child{text-align:left;overflow-wrap:anywhere}`

function mapOf({ zones }: BakedWorld, findings: readonly Finding[]): Markup {
  const whole = union(zones.map(({ bounds }) => bounds))
  const unit = Math.max(widthOf(whole), 0.01) / 70
  const { min, max } = grow(whole, 3 * unit)
  const centres = new Map(zones.map(({ id, bounds }) => [id, centreOf(bounds)]))
  const tones = new Map(findings.toReversed().map(({ zone, severity }) => [zone, severity]))
  const line = (from: Vec3, to: Vec3, kind: string): Markup =>
    html`<line class="${kind}" x1="${from[0]}" y1="${from[2]}" x2="${to[0]}" y2="${to[2]}"/>`

  const links = zones.map(({ id, bounds, neighbours, exits = [] }) => [
    neighbours.filter((other) => other > id).map((other) => line(centreOf(bounds), centres.get(other) as Vec3, 'link')),
    exits.map(({ to }) => line(centreOf(bounds), to.position, 'path')),
  ])
  const boxes = zones.map(({ id, source, bounds }, i) => {
    const [x, , z] = centreOf(bounds)
    const width = bounds.max[0] - bounds.min[0]
    const depth = bounds.max[2] - bounds.min[2]
    const tone = tones.get(id) ?? tones.get(source) ?? 'calm'
    return html`<a href="#zone-${i}"><rect class="${tone}" x="${bounds.min[0]}" y="${bounds.min[2]}" width="${width}" height="${depth}"><title>${id}</title></rect></a>
      <text x="${x}" y="${z + Math.min(depth / 4, 2 * unit)}" font-size="${Math.min(unit * 1.1, (1.6 * width) / id.length)}">${id}</text>`
  })
  const pins = findings.map(({ position, zone, severity, message }, i) => {
    const [x, , z] = position ?? centres.get(zone) ?? centreOf(whole)
    return html`<a href="#finding-${i}"><circle class="${severity}" cx="${x}" cy="${z}" r="${unit * 0.8}"><title>${message}</title></circle><text x="${x}" y="${z}" font-size="${unit * 0.9}">${i + 1}</text></a>`
  })
  return html`<svg role="img" aria-label="Map of the zones" viewBox="${min[0]} ${min[2]} ${max[0] - min[0]} ${max[2] - min[2]}">${[links, boxes, pins]}</svg>`
}

export function verdictOf(findings: readonly Finding[], zones: number, { speed, mbps }: PlayerProfile): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length
  return `${count(errors, 'error')} and ${count(findings.length - errors, 'warning')} in ${count(zones, 'zone')}, at ${speed} m/s and ${mbps} Mbit/s.`
}

/** One page with no script and no link to any other file. */
export function reportOf(world: BakedWorld, findings: readonly Finding[], player: PlayerProfile): string {
  const items = findings.map(
    ({ severity, code, zone, message }, i) =>
      html`<li id="finding-${i}" class="${severity}"><b>${severity} ${code}</b> in ${zone}: ${message}</li>`,
  )
  const rows = world.zones.map(({ id, closeup, triangles, draws, lights, neighbours }, i) => {
    const counts = [triangles, draws, lights.point + lights.spot + lights.directional, neighbours.length]
    const cells = [
      id,
      megabytes(closeup.bytes),
      megabytes(memoryOf(closeup)),
      ...counts.map((each) => each.toLocaleString('en')),
    ]
    return html`<tr id="zone-${i}">${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`
  })
  const heads = ['Zone', 'Download', 'Memory', 'Triangles', 'Draws', 'Lights', 'Neighbours']
  return html`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
<title>Seamwalk check</title><style>${STYLE}</style>
<h1>Seamwalk check</h1><p>${verdictOf(findings, world.zones.length, player)}</p>
${mapOf(world, findings)}
<p>Seen from above, with +X to the right and +Z down. Solid lines join neighbours, and dashed lines are paths.</p>
<h2>Findings</h2>${items.length > 0 ? html`<ol>${items}</ol>` : html`<p>None.</p>`}
<h2>Costs</h2><table><tr>${heads.map((head) => html`<th>${head}</th>`)}</tr>${rows}</table>
</html>
`.source
}
