import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ground, project } from '../../../fixtures/bake.ts'
import { check } from './check.ts'

async function run(files, optionsIn = () => ({})) {
  const { root, source } = await project(files)
  const log = vi.spyOn(console, 'log').mockImplementation(() => {})
  onTestFinished(() => log.mockRestore())
  await check(source, { mbps: 20, speed: 6, cache: join(root, 'cache'), ...optionsIn(root) })
  return log.mock.lastCall[0]
}

test('escape codes in names are shown, not obeyed, and JSON keeps the names', async () => {
  const name = '\x1b[2J\x9b\nWall-nocoll'
  const model = ground()
  model.box(name, [1, 1, 1], [9, 0, 9])
  expect(await run({ 'a.glb': model })).toContain(String.raw`"\u001b[2J\u009b\u000aWall-nocoll"`)
  const json = await run({ 'a.glb': model }, () => ({ json: true }))
  expect(json).not.toMatch(/\p{Cc}/u)
  expect(JSON.parse(json).findings[0].object).toBe(name)
})

test.each([
  ['a folder', 'zones', /--report names a folder, .*zones\. Give a file, such as .*zones.report\.html\.$/],
  ['a folder that is not there yet', 'out/', /--report names a folder/],
  ['a path through a file', 'zones/a.glb/report.html', /^The report cannot be written to .*a\.glb.*Give --report/],
])('--report refuses %s', async (_, path, message) => {
  const failure = await run({ 'a.glb': ground() }, (root) => ({ report: join(root, path) })).catch((error) => error)
  expect(failure).toMatchObject({ name: 'BakeError', message: expect.stringMatching(message) })
})
