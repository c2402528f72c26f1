import { spawn } from 'node:child_process'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import { expect } from '@playwright/test'
import { slab } from '../../fixtures/worlds.ts'
import { statesOf, writeFiles } from './test.ts'

const servers = []
export function stopServers() {
  for (const server of servers.splice(0)) server.kill()
}

/** Starts a dev server, and resolves with the URL that it prints. */
export function start(args, cwd) {
  const server = spawn(process.execPath, args, { cwd, stdio: ['ignore', 'pipe', 'inherit'] })
  servers.push(server)
  return new Promise((found, failed) => {
    server.on('exit', (status) => failed(new Error(`The server exited with ${status}.`)))
    server.stdout.on('data', (text) => {
      const [url] = /http:\/\/\S+/.exec(stripVTControlCharacters(String(text))) ?? []
      if (url) found({ url, child: server })
    })
  })
}

/** Adds, changes, breaks and deletes files under a page that is open on `zones/a.glb`, which is a slab. */
export async function followsChanges({ page, world }, folder) {
  const zones = () => world.snapshot().then(statesOf)
  await page.evaluate(() => Object.assign(window, { samePage: true }) && 0)
  await world.walkTo([10, 0, 5])
  await writeFiles(folder, { 'zones/new/c.glb': slab(0, 80) })
  await expect.poll(async () => (await zones()).ready).toContain('new/c')

  const walled = slab()
  walled.box('Wall', [1, 4, 80], [15, 2, 0])
  walled.add('Spawn', null)
  const uploads = await page.evaluate(() => window.probe.total.bufferUploads)
  await writeFiles(folder, { 'zones/a.glb': walled })
  await page.waitForFunction((before) => window.probe.total.bufferUploads > before, uploads)
  expect((await world.settled()).player.position.map(Math.round).map(Math.abs)).toEqual([10, 0, 5])
  expect(await world.walkTo([20, 0, 5])).toBe('blocked')

  await writeFiles(folder, { 'zones/<img src=x>.glb': 'version https://git-lfs.github.com/spec/v1' })
  await expect(page.getByRole('alert')).toContainText('<img src=x>.glb is a Git LFS pointer')
  expect(await world.walkTo([0, 0, 80], 30)).toBe('arrived')
  await world.walkTo([0, 0, 0], 30)
  rmSync(join(folder, 'zones/<img src=x>.glb'))
  rmSync(join(folder, 'zones/new'), { recursive: true })
  await expect(page.getByRole('alert')).toHaveCount(0)
  await expect.poll(async () => (await world.snapshot()).zones['new/c']).toBeUndefined()
  expect((await world.settled()).player.falls).toBe(0)
  expect(await page.evaluate(() => window.samePage)).toBe(true)
}
