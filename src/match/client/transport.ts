import { FILES_FOLDER, type Manifest } from '../../format/manifest.ts'
import { backOff } from '../../streaming/retry.ts'
import { createManager } from '../rules/manager.ts'
import { createReporter, hear, type News, type Request } from '../rules/protocol.ts'
import { readRulebook, type Written } from '../rules/rulebook.ts'

/** `local` has no server. `closed` is for good, and comes with an error. */
export type Connection = 'local' | 'connecting' | 'connected' | 'reconnecting' | 'closed'

/** A page's line to the manager, wherever that runs. */
export interface Link {
  isLocal?: true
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

/** Runs the world's modes in this page. */
export const playAlone =
  (name: string): OpenLink =>
  ({ manifest: { game }, url, onNews, onConnection }) => {
    if (!game) return null
    const rules = new URL(`${FILES_FOLDER}/${game.rules}`, url).href
    let running: Pick<Link, 'send' | 'tick'> | null = null
    let retry: ReturnType<typeof setTimeout> | undefined
    let isOpen = true

    function begin(written: Written): void {
      const manager = createManager({
        rulebook: readRulebook(written, game?.scenes ?? []),
        random: Math.random,
        onError: console.error,
      })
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
      onConnection('local')
    }

    function load(failures: number): void {
      // A browser remembers a failed import by its URL.
      import(/* @vite-ignore */ /* webpackIgnore: true */ failures > 0 ? `${rules}?${failures}` : rules).then(
        (written: Written) => isOpen && begin(written),
        () => {
          if (!isOpen) return
          onConnection('reconnecting')
          retry = setTimeout(() => load(failures + 1), 1000 * backOff(failures + 1))
        },
      )
    }

    load(0)
    onConnection('local')
    return {
      isLocal: true,
      send: (request) => running?.send(request),
      tick: (seconds) => running?.tick?.(seconds),
      close() {
        isOpen = false
        clearTimeout(retry)
      },
    }
  }
