import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { serve } from './server.ts'
import { test as base } from './test.ts'

/** Most of the time would go to the software renderer, if the camera saw the island. */
export const lookAway = (world) => world.look([0, 900, 0], [1, 999, 0])

export const test = base.extend({
  /** The demo as `npm run build` writes it. */
  demo: [
    async ({ scratch }, use) => {
      const folder = scratch()
      await promisify(execFile)(process.execPath, ['node_modules/vite/bin/vite.js', 'build', '--outDir', folder])
      const site = await serve(folder)
      await use(site)
      site.close()
    },
    { scope: 'worker', timeout: 200_000 },
  ],
  /** Opens the demo with its interface, and the camera turned to the sky. */
  play: ({ page, world, demo }, use) =>
    use(async (query = '') => {
      await page.goto(`${demo.url}?quality=low&${query}`)
      await page.waitForFunction(() => window.seamwalk)
      await lookAway(world)
      await page.waitForFunction(() => window.seamwalk.snapshot().ready)
      return world.settled()
    }),
})
