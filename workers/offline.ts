// The service worker of `seamwalk build --offline`. It keeps what the browser itself asks for: the page, the scripts and
// the manifest. The world's files pass it by, since the page keeps those in `src/decode/file-cache.ts`.
import { cacheNames, clientsClaim, setCacheNameDetails, type WorkboxPlugin } from 'workbox-core'
import { addPlugins, matchPrecache, type PrecacheEntry, precache } from 'workbox-precaching'
import { registerRoute } from 'workbox-routing'
import { NetworkFirst, NetworkOnly } from 'workbox-strategies'

interface WorkerEvent extends Event {
  waitUntil(work: Promise<unknown>): void
}

declare const self: {
  /** `src/tools/site/offline.ts` writes it above this script. URLs are relative to the script. */
  SITE: { page: string; manifest: string; files: PrecacheEntry[] }
  registration: ServiceWorkerRegistration
  skipWaiting(): Promise<void>
  addEventListener(type: 'install', listener: (event: WorkerEvent) => void): void
}

/** A connection that is this slow to answer counts as none. */
const networkTimeoutSeconds = 10

const { page, manifest, files } = self.SITE
const pathOf = (name: string): string => new URL(name, location.href).pathname
const isAt = (url: URL, names: string[]): boolean =>
  url.origin === location.origin && names.some((name) => pathOf(name) === url.pathname)
let isRetired = false

/** A proxy answers with 502 for a server that has stopped. */
const failOnOutage: WorkboxPlugin = {
  async fetchDidSucceed({ response }) {
    if (response.status >= 500) throw new Error(`The server answered ${response.status}.`)
    return response
  },
}

/** Some hosts answer a missing file with a page. */
const keepOnlySound: WorkboxPlugin = {
  async cacheWillUpdate({ request, response }) {
    const isPage = response.headers.get('Content-Type')?.startsWith('text/html')
    return response.ok && !isRetired && (!isPage || isAt(new URL(request.url), [page])) ? response : null
  },
}

/** A browser keeps a worker whose script has gone. So this one leaves once the site's page no longer asks for it. */
async function retireIfUnwanted(response: Response): Promise<void> {
  const isGone = response.status === 404 || response.status === 410
  if (!isGone && (!response.ok || /<html[^>]*\sdata-offline/.test(await response.text()))) return
  isRetired = true
  await self.registration.unregister()
  await Promise.all([cacheNames.precache, cacheNames.runtime].map((name) => caches.delete(name)))
}

// Workbox adds the scope to these names, so that sites in other folders have their own.
setCacheNameDetails({ prefix: 'seamwalk' })
const pages = new NetworkOnly({ networkTimeoutSeconds, plugins: [failOnOutage] })
const manifests = new NetworkFirst({ networkTimeoutSeconds, plugins: [failOnOutage, keepOnlySound] })
addPlugins([keepOnlySound])
precache(files)

// The server's page comes first, so that a new deployment shows at once. The kept one belongs with the kept scripts.
registerRoute(
  ({ request, url }) => request.mode === 'navigate' && isAt(url, ['./', page]),
  async ({ event, request }) => {
    try {
      const response = await pages.handle({ event, request: new Request(request, { cache: 'no-cache' }) })
      event.waitUntil(retireIfUnwanted(response.clone()))
      return response
    } catch {
      return (await matchPrecache(page)) ?? Response.error()
    }
  },
)
registerRoute(({ url }) => isAt(url, [manifest]), manifests)
// Only those without a query, with which a page asks for a file past every cache.
const assets = files.map(({ url }) => url).filter((name) => name !== page)
registerRoute(
  ({ url }) => !url.search && isAt(url, assets),
  async ({ request }) => (await matchPrecache(request)) ?? fetch(request),
)

self.addEventListener('install', (event) => {
  // The first visit fetched its manifest before this worker was there.
  const request = new Request(manifest, { cache: 'no-cache' })
  event.waitUntil(Promise.all(manifests.handleAll({ event, request })).then(() => self.skipWaiting()))
})
clientsClaim()
