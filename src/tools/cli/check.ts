import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { bakeWorld } from '../../bake/bake-world.ts'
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

export async function check(source: string, { cache, modes, json, report, ...player }: CheckOptions): Promise<void> {
  const onProgress = createProgress()
  const world = await bakeWorld({ source, cache, modes, onProgress })
  const findings = await audit(world, player, (done, total) => onProgress('checking', done, total))
  if (report !== undefined) {
    mkdirSync(dirname(report), { recursive: true })
    writeFileSync(report, reportOf(world, findings, player))
  }
  const lines = findings.map(({ severity, code, zone, message }) => `${severity} ${code} in ${zone}: ${message}`)
  console.log(
    json ? JSON.stringify({ findings }) : [...lines, verdictOf(findings, world.zones.length, player)].join('\n'),
  )
  if (findings.some(({ severity }) => severity === 'error')) process.exitCode = 1
}
