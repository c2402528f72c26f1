import { useEffect, useState } from 'react'
import type { WorldApi } from 'seamwalk/react'
import type { SiteInfo } from 'seamwalk/three'
import { options } from './options.ts'

/** Takes the title, the language and the tags from the page as the dev server writes it now. */
async function refreshHead(signal: AbortSignal): Promise<void> {
  const response = await fetch(location.pathname, { signal })
  const fresh = new DOMParser().parseFromString(await response.text(), 'text/html')
  document.title = fresh.title
  document.documentElement.lang = fresh.documentElement.lang
  for (const tag of document.querySelectorAll('head > [data-site]')) tag.remove()
  document.head.append(...fresh.querySelectorAll('head > [data-site]'))
}

/** The open world's `site`, or null until its manifest has come. Under `dev`, the page's head follows it. */
export function useSite(world: WorldApi | null): SiteInfo | null {
  const [site, setSite] = useState<SiteInfo | null>(null)
  useEffect(() => world?.addPlugin({ worldOpened: (info) => setSite(info.site) }), [world])
  useEffect(() => {
    if (!site || !options.isDev) return
    const request = new AbortController()
    // The page says by itself when the dev server has stopped.
    refreshHead(request.signal).catch(() => {})
    return () => request.abort()
  }, [site])
  return site
}
