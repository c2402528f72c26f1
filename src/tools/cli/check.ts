import { existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { BakeError } from '../../bake/bake-error.ts'
import { bakeWorld } from '../../bake/bake-world.ts'
import { printable } from '../../bake/printable.ts'
import { audit } from '../check/audit.ts'
import type { PlayerProfile } from '../check/finding.ts'
import { reportOf, verdictOf } from '../check/report.ts'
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

function writeReport(path: string, page: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, page)
  } catch (error) {
    const cause = (error as Error).message
    throw new BakeError(`The report cannot be written to ${path} (${cause}). Give --report another file.`)
  }
}

export async function check(source: string, { cache, modes, json, report, ...player }: CheckOptions): Promise<void> {
  if (report !== undefined) refuseFolder(report)
  const onProgress = createProgress()
  const world = await bakeWorld({ source, cache, modes, onProgress })
  const findings = await audit(world, player, (done, total) => onProgress('checking', done, total))
  const lines = findings.map(({ severity, code, zone, message }) => `${severity} ${code} in ${zone}: ${message}`)
  const output = json ? [JSON.stringify({ findings })] : [...lines, verdictOf(findings, world.zones.length, player)]
  console.log(output.map(printable).join('\n'))
  // After the findings, which a report that cannot be written must not lose.
  if (report !== undefined) writeReport(report, reportOf(world, findings, player))
  if (findings.some(({ severity }) => severity === 'error')) process.exitCode = 1
}
