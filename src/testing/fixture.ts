import { test as base } from '@playwright/test'
import { createDriver } from './driver.ts'
import { createNetwork, type Network } from './network.ts'
import type { WorldDriver } from './world-driver.ts'

/** Playwright's `test`, with a `world` to drive and a `network` to spoil. The page needs a `<World expose>`. */
export const test = base.extend<{ world: WorldDriver; network: Network }>({
  world: ({ page }, use) => use(createDriver(page)),
  network: async ({ page }, use) => {
    const network = createNetwork(page)
    await use(network)
    await network.dispose()
  },
})
