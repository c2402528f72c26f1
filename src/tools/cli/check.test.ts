import { readFileSync, symlinkSync, writeFileSync } from 'node:fs'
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
  ['a path through a file', 'zones/a.glb/report.html', /a\.glb.report\.html cannot be written .*Give --report/],
])('--report refuses %s', async (_, path, message) => {
  const failure = await run({ 'a.glb': ground() }, (root) => ({ report: join(root, path) })).catch((error) => error)
  expect(failure).toMatchObject({ name: 'BakeError', message: expect.stringMatching(message) })
})

async function reporting(files) {
  const { root, source } = await project({ 'a.glb': ground(), ...files })
  const log = vi.spyOn(console, 'log').mockImplementation(() => {})
  onTestFinished(() => log.mockRestore())
  return { source, report: (path) => check(source, { mbps: 20, speed: 6, cache: join(root, 'cache'), report: path }) }
}

test("--report replaces no file of the user's, by any name", async () => {
  const { source, report } = await reporting({ 'index.html': '<!doctype html><title>Mine</title>' })
  symlinkSync(join(source, 'a.glb'), join(source, 'link.html'))
  for (const path of ['a.glb', 'index.html', 'link.html'].map((name) => join(source, name))) {
    const before = readFileSync(path)
    await expect(report(path)).rejects.toThrow(`${path} was not written by Seamwalk, and would be lost. Give --report`)
    expect(readFileSync(path)).toEqual(before)
  }
})

test('--report makes its folder, and replaces an empty file or an earlier report, also as an editor saved it', async () => {
  const { source, report } = await reporting()
  const path = join(source, '../new/folder/report.html')
  await report(path)
  const page = readFileSync(path, 'utf8')
  for (const earlier of ['', `\uFEFF${page.replace('1 zone', '2 zones').replaceAll('\n', '\r\n')}`]) {
    writeFileSync(path, earlier)
    await report(path)
    expect(readFileSync(path, 'utf8')).toBe(page)
  }
})
