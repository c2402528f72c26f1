import { readFileSync } from 'node:fs'
import { noisyImage, slab } from '../fixtures/worlds.ts'
import { expect, seamwalk, test, writeFiles } from './support/test.ts'

const street = async () => ({
  'a.glb': slab(),
  'b.glb': slab(80),
  'logo.png': await noisyImage(32, 1),
  'tune.ogg': readFileSync('fixtures/release-0.1/zones/chime.ogg'),
  'world.json': { site: { title: 'First', logo: 'logo.png' }, ambience: { music: 'tune.ogg' } },
})

function forbidCaching(site) {
  site.intercept = (_, response) => !response.setHeader('Cache-Control', 'no-store')
}

const takeRequests = (site) => [...new Set(site.requests.splice(0).map(({ file }) => file))].sort()

test('whatever the host says, a second visit fetches none of the world’s files, music and logo included', async ({
  page,
  publish,
  world,
}) => {
  const site = await publish(street)
  forbidCaching(site)
  await page.addInitScript(() => {
    window.Audio = class extends Audio {
      constructor() {
        super()
        this.onplaying = () => Object.assign(window, { playing: true })
      }
    }
  })
  async function visit() {
    await world.open(site, 'quality=low')
    await page.mouse.click(200, 90)
    await page.waitForFunction(() => window.playing && document.querySelector('.brand img')?.naturalWidth)
    await world.settled()
  }
  await visit()
  await page.evaluate(async () => {
    const request = indexedDB.open('seamwalk-files')
    await new Promise((done) => (request.onsuccess = done))
    while (true) {
      const names = request.result.transaction('files').objectStore('files').getAllKeys()
      await new Promise((done) => (names.onsuccess = done))
      if (names.result.some((name) => name.endsWith('.ogg'))) return
    }
  })
  takeRequests(site)
  await visit()
  const { icon } = JSON.parse(readFileSync(`${site.folder}/site/world/seamwalk.json`, 'utf8')).site
  const others = takeRequests(site).filter((file) => !file.startsWith('assets/') && !file.endsWith(icon))
  expect(others).toEqual(['index.html', 'world/seamwalk.json'])
})

test('an offline site opens with no server, shows each new deployment, and lets go when it is built without', async ({
  page,
  publish,
  world,
}) => {
  const site = await publish({ 'a.glb': slab(), 'b.glb': slab(80) })
  async function deploy(title, ...flags) {
    await writeFiles(site.source, { 'world.json': { site: { title } } })
    expect((await seamwalk(['build', site.source, '--out', 'site', ...flags], site.folder)).status).toBe(0)
    forbidCaching(site)
  }
  function stopServer() {
    site.intercept = (_, response) => Boolean(response.destroy())
  }
  const workers = () => page.evaluate(async () => (await navigator.serviceWorker.getRegistrations()).length)
  const isUpdating = () =>
    page.evaluate(async () => {
      const { installing, waiting } = await navigator.serviceWorker.ready
      return Boolean(installing ?? waiting)
    })
  const keptUrls = () =>
    page.evaluate(async () => {
      const all = await Promise.all((await caches.keys()).map(async (name) => (await caches.open(name)).keys()))
      return all.flat().map(({ url }) => url)
    })

  await deploy('First', '--offline')
  await world.open(site)
  await page.waitForFunction(() => navigator.serviceWorker.controller)
  expect((await keptUrls()).filter((url) => /\.(glbz|pack)$/.test(url))).toEqual([])
  stopServer()
  await world.open(site, 'quality=low&ui=0&zone=b')
  expect(await world.walkTo([20, 0, 0], 40)).toBe('arrived')

  await deploy('Second', '--offline')
  takeRequests(site)
  await world.open(site, 'quality=low')
  await expect(page).toHaveTitle('Second')
  await expect(page.getByRole('heading')).toHaveText('Second')
  const allowed = ['index.html', 'seamwalk-sw.js', 'world/seamwalk.json']
  expect(allowed).toEqual(expect.arrayContaining(takeRequests(site)))
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()))
  await expect.poll(isUpdating).toBe(false)
  stopServer()
  await world.open(site, 'quality=low')
  await expect(page.getByRole('heading')).toHaveText('Second')

  await deploy('Third')
  await page.reload()
  await expect(page).toHaveTitle('Third')
  await expect.poll(workers).toBe(0)
  await expect.poll(keptUrls).toEqual([])

  // The worker still serves this page. A browser may stop it at any time, and it then knows nothing of the above.
  const devtools = await page.context().newCDPSession(page)
  await devtools.send('ServiceWorker.enable')
  await devtools.send('ServiceWorker.stopAllWorkers')
  await page.evaluate(async () => (await fetch('world/seamwalk.json')).text())
  await world.settled()
  expect(await keptUrls()).toEqual([])
})
