import { expect, type Page } from '@playwright/test'
import type { ZoneState } from '../streaming/zones/life-cycle.ts'
import type { Handle } from '../world/page-handle.ts'
import type { WorldDriver } from './world-driver.ts'

declare const seamwalk: Handle

export function createDriver(page: Page): WorldDriver {
  const driver: WorldDriver = {
    async open(url = '/') {
      await page.goto(url)
      await page.waitForFunction(() => window.seamwalk?.snapshot().ready)
      return driver.settled()
    },
    snapshot: () => page.evaluate(() => seamwalk.snapshot()),
    settled: () => page.evaluate(() => seamwalk.settled().then(seamwalk.snapshot)),
    travel: (to) => page.evaluate((where) => seamwalk.travel(where), to).then(driver.settled),
    setLayers: (layers) => page.evaluate((names) => seamwalk.setLayers(names), layers).then(driver.settled),
    walkTo: (to, options) => page.evaluate((walk) => seamwalk.walkTo(walk.to, walk.options), { to, options }),
    goTo: (to, options) => page.evaluate((walk) => seamwalk.goTo(walk.to, walk.options), { to, options }),
    look: (position, target) =>
      page.evaluate((view) => seamwalk.look(view.position, view.target), { position, target }),
    async expectStates(states) {
      async function now(): Promise<Record<string, ZoneState>> {
        const { zones } = await driver.snapshot()
        return Object.fromEntries(Object.keys(states).map((id) => [id, zones[id]?.state ?? 'unloaded']))
      }
      await expect.poll(now, 'the states of zones').toEqual(states)
    },
    // On demand, since finding routes brings in the bake's readers.
    tour: async (options = {}) => (await import('./tour.ts')).tour(page, driver, options),
  }
  return driver
}
