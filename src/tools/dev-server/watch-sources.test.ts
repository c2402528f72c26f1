import { linkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { project } from '../../../fixtures/bake.ts'
import { watchSources } from './watch-sources.ts'

const watchers = () => process.getActiveResourcesInfo().filter((name) => name === 'FSEventWrap').length

test('a folder of very many files takes few watchers, and a file that has none is still followed', async () => {
  const { source } = await project({ 'a.glb': '' })
  for (let i = 0; i < 2500; i++) linkSync(join(source, 'a.glb'), join(source, `${i}.glb`))
  const [before, onChange] = [watchers(), vi.fn()]
  const watcher = watchSources({ source }, { onChange, onError: expect.fail })
  onTestFinished(watcher.dispose)
  await watcher.ready
  expect(watchers() - before).toSatisfy((count) => count > 0 && count < 2010)
  for (const times of [1, 2]) {
    writeFileSync(join(source, 'new.glb'), `export ${times}`)
    await expect.poll(() => onChange.mock.calls.length, { timeout: 60_000 }).toBeGreaterThanOrEqual(times)
  }
})
