import { actAsItch } from './sites.ts'
import { test as base, serveViteBuild } from './test.ts'

export const test = base.extend({
  /** The demo as `npm run build` writes it, on a host that acts as itch.io does. */
  demo: [
    async ({ scratch }, use) => {
      const site = await serveViteBuild('.', scratch())
      actAsItch(site, site.folder)
      await use(site)
      site.close()
    },
    { scope: 'worker', timeout: 600_000 },
  ],
  play: ({ world, demo }, use) => use((query = '') => world.open(demo, `quality=low&${query}`)),
})

/** Where the demo would start after a reload, or null for its own start. */
export const savedPositionOf = (page) =>
  page.evaluate(() => {
    // The save is written as the page is hidden.
    document.dispatchEvent(new Event('visibilitychange'))
    const item = Object.keys(localStorage).find((name) => name.includes('seamwalk pose'))
    return item ? (JSON.parse(localStorage.getItem(item))[1]?.position ?? null) : null
  })
