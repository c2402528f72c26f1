// The service worker of `seamwalk build --offline`. It keeps what the browser itself asks for: the page, the scripts and
// the manifest. The world's files pass it by, since the page keeps those in `src/decode/file-cache.ts`.
// It writes only while it installs. So what it keeps is of one deployment, and a worker that has left keeps nothing more.
import { cacheNames, clientsClaim, setCacheNameDetails, type WorkboxPlugin } from 'workbox-core'
import { addPlugins, matchPrecache, type PrecacheEntry, precache } from 'workbox-precaching'
import { registerRoute } from 'workbox-routing'
import { NetworkOnly } from 'workbox-strategies'

declare const self: {
  /** `src/tools/site/offline.ts` writes it above this script. URLs are relative to the script. */
  SITE: { page: string; manifest: string; files: PrecacheEntry[] }
  registration: ServiceWorkerRegistration
  skipWaiting(): Promise<void>
}

/** A connection that is this slow to answer counts as none. */
const networkTimeoutSeconds = 10

const { page, manifest, files } = self.SITE
const pathOf = (name: string): string => new URL(name, location.href).pathname
const isAt = (url: URL, names: string[]): boolean =>
  url.origin === location.origin && names.some((name) => pathOf(name) === url.pathname)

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
    return response.ok && (!isPage || isAt(new URL(request.url), [page])) ? response : null
  },
}

/** A browser keeps a worker whose script has gone. So this one leaves once the site's page no longer asks for it. */
async function retireIfUnwanted(response: Response): Promise<void> {
  const isGone = response.status === 404 || response.status === 410
  if (!isGone && (!response.ok || /<html[^>]*\sdata-offline/.test(await response.text()))) return
  // This waits for a newer worker that is still installing.
  await self.registration.unregister()
  await caches.delete(cacheNames.precache)
}

// Workbox adds the scope to these names, so that sites in other folders have their own.
setCacheNameDetails({ prefix: 'seamwalk' })
const server = new NetworkOnly({ networkTimeoutSeconds, plugins: [failOnOutage] })
const kept = async (name: string): Promise<Response> => (await matchPrecache(name)) ?? Response.error()
addPlugins([keepOnlySound])
precache(files)

// The server's page and manifest come first, so that a new deployment shows at once.
registerRoute(
  ({ request, url }) => request.mode === 'navigate' && isAt(url, ['./', page]),
  async ({ event, request }) => {
    try {
      const response = await server.handle({ event, request: new Request(request, { cache: 'no-cache' }) })
      event.waitUntil(retireIfUnwanted(response.clone()))
      return response
    } catch {
      return kept(page)
    }
  },
)
registerRoute(
  ({ url }) => isAt(url, [manifest]),
  ({ event, request }) => server.handle({ event, request }).catch(() => kept(manifest)),
)
// Only those without a query, with which a page asks for a file past every cache.
const assets = files.map(({ url }) => url).filter((name) => name !== page && name !== manifest)
registerRoute(
  ({ url }) => !url.search && isAt(url, assets),
  async ({ request }) => (await matchPrecache(request)) ?? fetch(request),
)

void self.skipWaiting()
clientsClaim()
