import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { extname, join, normalize } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
}
/** Sites are served below the root, as they often are in use. */
const SUB_PATH = '/some/where/'
const PACKET = 16 * 1024

/** A static site on loopback, which sends no cache headers, so that every fetch shows in `requests`. */
export interface Site {
  url: string
  requests: { file: string; bytes: number }[]
  /** One line that all responses share. It is here, not in the browser, so that workers are on it too. */
  line: { mbps: number; latencyMs: number } | null
  /** Runs before each response, and may wait. It returns true if it has answered. */
  intercept: ((file: string, response: ServerResponse) => boolean | Promise<boolean>) | null
  close(): void
}

export async function serve(folder: string): Promise<Site> {
  let lineIsFreeAt = 0
  async function send(body: Buffer, response: ServerResponse): Promise<void> {
    const { line } = site
    if (line) await sleep(line.latencyMs)
    for (let at = 0; line && at < body.length && !response.destroyed; at += PACKET) {
      const packet = body.subarray(at, at + PACKET)
      // A little slack lets the line make up for timers that fire late.
      lineIsFreeAt = Math.max(lineIsFreeAt, performance.now() - 20) + (packet.length * 8) / (line.mbps * 1000)
      await sleep(Math.max(0, lineIsFreeAt - performance.now()))
      response.write(packet)
    }
    response.end(line ? undefined : body)
  }

  const server = createServer(async (request, response) => {
    const path = normalize(decodeURIComponent(new URL(request.url ?? '', 'http://site').pathname))
    const file = path.slice(SUB_PATH.length) || 'index.html'
    const body = path.startsWith(SUB_PATH) ? await readFile(join(folder, file)).catch(() => null) : null
    site.requests.push({ file, bytes: body?.length ?? 0 })
    response.setHeader('Access-Control-Allow-Origin', '*')
    if (await site.intercept?.(file, response)) return
    if (!body) return void response.writeHead(404).end()
    response.writeHead(200, {
      'Content-Type': TYPES[extname(file)] ?? 'application/octet-stream',
      'Content-Length': body.length,
    })
    await send(body, response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const site: Site = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}`,
    requests: [],
    line: null,
    intercept: null,
    close: () => server.close().closeAllConnections(),
  }
  return site
}
