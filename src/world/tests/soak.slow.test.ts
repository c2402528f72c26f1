import { writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { soak } from '../../../fixtures/soak.ts'

/** The benchmark sets these, to walk far longer and to read what came of it. */
const { SEAMWALK_SOAK_BORDERS: borders = 80, SEAMWALK_SOAK_REPORT: reportFile } = process.env

test('a walk under host faults, lost contexts, new budgets and new deployments has no fall, stuck hold or leak', async () => {
  const report = await soak({ borders: Number(borders), seed: 1 })
  if (reportFile) writeFileSync(reportFile, JSON.stringify(report))
  for (const kind of ['hostFaults', 'contextLosses', 'budgetChanges', 'redeployments'])
    expect(report[kind]).toBeGreaterThan(0)
  expect([report.falls, report.lowest]).toEqual([0, expect.closeTo(0, 1)])
  expect(report.after.objects).toEqual(report.before.objects)
})
