import { expect, type Page } from '@playwright/test'
import type { Vec3 } from '../format/space.ts'
import type { ZoneState } from '../streaming/zones/life-cycle.ts'
import type { Handle, Snapshot } from '../world/page-handle.ts'
import type { TourOptions, TourReport } from './tour.ts'

/** Drives the world in a page, through its `window.seamwalk`. */
export interface WorldDriver extends Pick<Handle, 'walkTo'> {
  /** Goes to `url`, and waits until the world is ready and has settled. */
  open(url?: string): Promise<Snapshot>
  snapshot(): Promise<Snapshot>
  /** Waits until no load, warm-up, swap, release or delay is outstanding. */
  settled(): Promise<Snapshot>
  /** Goes to a zone or a place, and waits until the world has settled there. */
  travel(to: string | Vec3): Promise<Snapshot>
  /** Fixes the camera, for a screenshot. */
  look(position: Vec3, target: Vec3): Promise<void>
  /** Waits until each of these zones is in its state, and fails if that does not happen. */
  expectStates(states: Record<string, ZoneState>): Promise<void>
  /** Walks over every link between zones, and reports falls, holds, failed loads and leaks. */
  tour(options?: TourOptions): Promise<TourReport>
}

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
    walkTo: (to, options) => page.evaluate((walk) => seamwalk.walkTo(walk.to, walk.options), { to, options }),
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
