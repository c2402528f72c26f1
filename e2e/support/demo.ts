import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { serve } from '../../fixtures/static-site.ts'
import { test as base } from './test.ts'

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
  play: ({ world, demo }, use) => use((query = '') => world.open(demo, `quality=low&${query}`)),
})
