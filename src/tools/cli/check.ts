import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { BakeError } from '../../bake/bake-error.ts'
import { bakeWorld } from '../../bake/bake-world.ts'
import { printable } from '../../bake/printable.ts'
import { checkTarget, type Target, textOf, writeOutput } from '../../bake/write-file.ts'
import { audit } from '../check/audit.ts'
import { withNavmesh } from '../check/context.ts'
import type { PlayerProfile } from '../check/finding.ts'
import { isReport, reportOf, verdictOf } from '../check/report.ts'
import { createProgress } from '../progress-bar.ts'

interface CheckOptions extends PlayerProfile {
  cache?: string
  modes?: string
  json?: boolean
  report?: string
}

function refuseFolder(path: string): void {
  const isFolder = /[/\\]$/.test(path) || (existsSync(path) && statSync(path).isDirectory())
  if (!isFolder) return
  throw new BakeError(`--report names a folder, ${path}. Give a file, such as ${join(path, 'report.html')}.`)
}

function reportAt(path: string): Target {
  refuseFolder(path)
  return { path, mayReplace: (present) => isReport(textOf(present)), advice: 'Give --report another file.' }
}

export async function check(source: string, { cache, modes, json, report, ...player }: CheckOptions): Promise<void> {
  const target = report === undefined ? null : reportAt(report)
  // Before the audit too, which may take minutes.
  if (target) checkTarget(target)
  const onProgress = createProgress()
  const world = await withNavmesh(await bakeWorld({ source, cache, modes, onProgress }))
  const findings = await audit(world, player, (done, total) => onProgress('checking', done, total))
  const lines = findings.map(({ severity, code, zone, message }) => `${severity} ${code} in ${zone}: ${message}`)
  const output = json ? [JSON.stringify({ findings })] : [...lines, verdictOf(findings, world.zones.length, player)]
  console.log(output.map(printable).join('\n'))
  // After the findings, which a report that cannot be written must not lose.
  if (target) writeOutput(target, await reportOf(world, findings, player))
  if (findings.some(({ severity }) => severity === 'error')) process.exitCode = 1
}
