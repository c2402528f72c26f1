import { FILES_FOLDER, type Manifest } from '../core/format.ts'
import { asError } from '../core/retry.ts'
import { createManager } from '../game/manager.ts'
import { createReporter, hear, type News, type Request } from '../game/protocol.ts'
import { readRulebook, type Written } from '../game/rulebook.ts'

/** `local` has no server. `closed` is for good, and comes with an error. */
export type Connection = 'local' | 'connecting' | 'connected' | 'reconnecting' | 'closed'

/** A page's line to the manager, wherever that runs. */
export interface Link {
  send(request: Request): void
  /** Called every frame. */
  tick?(seconds: number): void
  close(): void
}

export interface LinkOptions {
  manifest: Manifest
  /** Of the manifest. */
  url: string
  onNews(news: News): void
  onConnection(connection: Connection, error?: Error): void
}

/** Null if there is nothing to play. */
export type OpenLink = (options: LinkOptions) => Link | null

const LOCAL_PLAYER = 'local'
const TRIES = 3

async function importRules(url: string): Promise<Written> {
  for (let tries = 1; ; tries++) {
    try {
      // A browser remembers a failed import by its URL.
      return await import(/* @vite-ignore */ /* webpackIgnore: true */ tries > 1 ? `${url}?${tries}` : url)
    } catch (error) {
      if (tries === TRIES) throw new Error(`The game's modes could not be loaded: ${asError(error).message}`)
      await new Promise((resolve) => setTimeout(resolve, 500 * tries))
    }
  }
}

/** Runs the world's modes in this page. */
export const playAlone =
  (name: string): OpenLink =>
  ({ manifest: { game }, url, onNews, onConnection }) => {
    if (!game) return null
    let running: Omit<Link, 'close'> | null = null
    let isOpen = true
    importRules(new URL(`${FILES_FOLDER}/${game.rules}`, url).href)
      .then((written) => {
        const rulebook = readRulebook(written, game.scenes)
        const manager = createManager({ rulebook, random: Math.random, onError: console.error })
        manager.join(LOCAL_PLAYER, name)
        const report = createReporter(manager, LOCAL_PLAYER)
        running = {
          send: (request) => hear(manager, LOCAL_PLAYER, request),
          tick(seconds) {
            manager.tick(seconds)
            const news = report()
            if (news) onNews(news)
          },
        }
      })
      .catch((error: unknown) => isOpen && onConnection('closed', asError(error)))
    onConnection('local')
    return {
      send: (request) => running?.send(request),
      tick: (seconds) => running?.tick?.(seconds),
      close() {
        isOpen = false
      },
    }
  }
