import { test as base, serveViteBuild } from './test.ts'

export const test = base.extend({
  /** The demo as `npm run build` writes it. */
  demo: [
    async ({ scratch }, use) => {
      const site = await serveViteBuild('.', scratch())
      await use(site)
      site.close()
    },
    { scope: 'worker', timeout: 600_000 },
  ],
  play: ({ world, demo }, use) => use((query = '') => world.open(demo, `quality=low&${query}`)),
})
