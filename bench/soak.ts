import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { OUT, type Row } from './harness.ts'

const BORDERS = 10_000
const MOST_GROWTH_MB = 5

/** The walk of `fixtures/soak.ts`. It runs under Vitest, as the page that it stands on in Node does. */
export async function soak(): Promise<Row[]> {
  const file = join(OUT, 'soak.json')
  rmSync(file, { force: true })
  const test = ['run', '--project=slow', '--testTimeout=0', '--silent=true', 'src/world/tests/soak.slow.test.ts']
  const { status } = spawnSync(process.execPath, ['node_modules/vitest/vitest.mjs', ...test], {
    stdio: 'inherit',
    env: { ...process.env, SEAMWALK_SOAK_BORDERS: String(BORDERS), SEAMWALK_SOAK_REPORT: file },
  })
  if (!existsSync(file)) return [{ what: 'The walk', figure: 'did not end', target: 'no stuck hold', holds: false }]
  const { before, after, ...walk } = JSON.parse(readFileSync(file, 'utf8'))
  const count = (name: string): string => walk[name].toLocaleString('en')
  const [objectsBefore, objectsAfter] = [before, after].map(({ objects }) => JSON.stringify(objects))
  return [
    {
      what: `${count('borders')} borders`,
      figure: `${count('hostFaults')} faulty answers, ${count('contextLosses')} lost contexts, ${count('budgetChanges')} new budgets, ${count('redeployments')} new deployments`,
      target: 'no stuck hold, no uncaught error',
      holds: status === 0,
    },
    { what: 'Falls', figure: count('falls'), target: '0', holds: walk.falls === 0 && walk.lowest > -0.05 },
    {
      what: 'GPU objects, colliders and bodies at rest',
      figure: objectsBefore === objectsAfter ? 'as before' : `${objectsBefore} to ${objectsAfter}`,
      target: 'as before',
      holds: objectsBefore === objectsAfter,
    },
    {
      what: 'Heap and arrays at rest, before and after',
      figure: `${before.memoryMB.toFixed(1)} MB to ${after.memoryMB.toFixed(1)} MB`,
      target: `within ${MOST_GROWTH_MB} MB`,
      holds: after.memoryMB - before.memoryMB <= MOST_GROWTH_MB,
    },
  ]
}
