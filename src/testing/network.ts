import { setTimeout as sleep } from 'node:timers/promises'
import type { Page, Route } from '@playwright/test'
import { FILES_FOLDER, MANIFEST_FILE } from '../format/manifest.ts'
import { withoutQuery } from '../format/urls.ts'
import { readWholeIndex, type WholeIndex } from './whole-index.ts'

/** A status to answer with; a web page with status 200; half of the body; changed bytes; a reset; or no answer. */
export type Fault = number | 'html' | 'cut' | 'corrupt' | 'reset' | 'stall'

/** Stands between the page, its workers included, and the baked world's files. */
export interface Network {
  /** Puts all of them on one shared line. */
  throttle(line: { mbps: number; latencyMs?: number }): Promise<void>
  /** Spoils the requests for all of them, or for one zone's close-up; for good, or a number of `times`. */
  break(fault: Fault, options?: { zone?: string; times?: number }): Promise<void>
  /** Takes the browser offline. */
  offline(): Promise<void>
  /** Undoes all of the above. */
  restore(): Promise<void>
}

const WORLD_FILE = new RegExp(`/(${MANIFEST_FILE}|${FILES_FOLDER}/[0-9a-f]+\\.\\w+)(\\?|$)`)

const NO_CACHE = 'window.seamwalkNoCache = true'

/** The close-up of a zone, or those of all the cells of a split file. */
function closeupFilesOf({ directory, zones }: WholeIndex, id: string): string[] {
  const entry = directory.get(id)
  if (!entry) throw new Error(`This world has no zone "${id}".`)
  return entry.zones.flatMap((zone) => zones.get(zone)?.closeup.file ?? [])
}

export function createNetwork(page: Page): Network & { dispose(): Promise<void> } {
  let line: { mbps: number; latencyMs: number; freeAt: number } | null = null
  let rules: { fault: Fault; files?: string[]; times: number }[] = []
  let routing: Promise<unknown> | null = null

  async function answer(route: Route): Promise<void> {
    const url = withoutQuery(route.request().url())
    const rule = rules.find(({ files, times }) => times > 0 && (files?.some((file) => url.endsWith(file)) ?? true))
    const fault = rule?.fault
    // `restore` may clear `line` while this request waits.
    const throttled = line
    if (rule) rule.times--
    if (fault === 'stall') return
    if (fault === 'reset') return route.abort('connectionreset')
    if (!fault && !throttled) return route.fallback()
    const response = await route.fetch()
    if (typeof fault === 'number') return route.fulfill({ response, status: fault, body: '' })
    if (fault === 'html') return route.fulfill({ response, contentType: 'text/html', body: '<!doctype html>' })
    const body = await response.body()
    const middle = body.length >> 1
    if (fault === 'corrupt') body[middle] ^= 1
    if (throttled) {
      throttled.freeAt =
        Math.max(throttled.freeAt, performance.now() + throttled.latencyMs) +
        (body.length * 8) / (throttled.mbps * 1000)
      await sleep(throttled.freeAt - performance.now(), undefined, { ref: false })
    }
    await route.fulfill({ response, body: fault === 'cut' ? body.subarray(0, middle) : body })
  }

  async function breakZone(fault: Fault, zone: string, times: number): Promise<void> {
    const index = await readWholeIndex(page)
    const files = closeupFilesOf(index, zone)
    rules.push({ fault, files, times })
    // After a reload, the start's pack would bring the zone all the same.
    const pack = index.startPack
    if (pack?.contents.some(([file]) => files.includes(file))) rules.push({ fault, files: [pack.file], times })
  }

  async function intercept(): Promise<void> {
    // Routing turns off the browser's cache, and this the world's own.
    routing ??= Promise.all([page.route(WORLD_FILE, answer), page.addInitScript(NO_CACHE), page.evaluate(NO_CACHE)])
    await routing
  }

  return {
    throttle({ mbps, latencyMs = 50 }) {
      if (!(mbps > 0)) throw new Error('throttle needs `mbps` above 0.')
      line = { mbps, latencyMs, freeAt: 0 }
      return intercept()
    },
    async break(fault, { zone, times = Infinity } = {}) {
      if (zone === undefined) rules.push({ fault, times })
      else await breakZone(fault, zone, times)
      await intercept()
    },
    offline: () => page.context().setOffline(true),
    restore() {
      line = null
      rules = []
      return page.context().setOffline(false)
    },
    async dispose() {
      // Answers that are still under way would otherwise fail the test when its page closes.
      if (routing) await page.unrouteAll({ behavior: 'ignoreErrors' })
    },
  }
}
