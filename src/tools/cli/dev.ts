import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { createServer, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import sirv from 'sirv'
import { BakeError } from '../../bake/bake-error.ts'
import { listSources } from '../../bake/sources.ts'
import { LiveWorld } from '../dev-server/live-world.ts'
import { createProgress } from '../progress-bar.ts'
import { pageOf } from '../site/page.ts'
import { PAGE, VIEWER, WORLD_FOLDER } from '../site/viewer.ts'

const HOST = '127.0.0.1'
const USUAL_PORT = 4180

export async function dev(
  source: string,
  { port, ...options }: { port?: number; cache?: string; modes?: string },
): Promise<void> {
  // A mistyped path would otherwise serve an empty world for ever.
  if (!existsSync(source)) await listSources(source)
  const server = createServer()
  const listen = (on: number): Promise<unknown> => once(server.listen(on, HOST), 'listening')
  await listen(port ?? USUAL_PORT).catch((error: Error) => {
    if (port === undefined) return listen(0)
    throw new BakeError(`Port ${port} cannot be used (${error.message}). Choose another with --port.`)
  })

  const world = new LiveWorld({ source, ...options, log: console.log, onProgress: createProgress() })
  const viewer = sirv(VIEWER, { dev: true })
  async function sendPage(response: ServerResponse): Promise<void> {
    await world.opened
    response.writeHead(200, { 'Content-Type': 'text/html; charset=utf-8', 'Cache-Control': 'no-cache' })
    response.end(pageOf(world.site, { dev: '' }))
  }
  server.on('request', (request, response) => {
    const [path] = (request.url ?? '').split('?')
    if (path === '/' || path === `/${PAGE}`) return sendPage(response)
    if (!request.url?.startsWith(`/${WORLD_FOLDER}/`)) return viewer(request, response)
    request.url = request.url.slice(WORLD_FOLDER.length + 1)
    world.handle(request, response)
  })
  await world.opened
  console.log(`Walk through ${source} at http://${HOST}:${(server.address() as AddressInfo).port}/`)
}
