import { FILES_FOLDER, type Manifest } from '../../format/manifest.ts'
import { backOff } from '../../streaming/retry.ts'
import { createManager } from '../rules/manager.ts'
import { createDeltaTracker, handleRequest, type PlayerRequest, type StateDelta } from '../rules/protocol.ts'
import { type RulesModule, readRulebook } from '../rules/rulebook.ts'

/** `local` has no server. `closed` is for good, and comes with an error. */
export type ConnectionState = 'local' | 'connecting' | 'connected' | 'reconnecting' | 'closed'

/** A page's line to the manager, wherever that runs. */
export interface Transport {
  isLocal?: true
  send(request: PlayerRequest): void
  /** Called every frame. */
  tick?(seconds: number): void
  close(): void
}

export interface TransportOptions {
  manifest: Manifest
  /** Of the manifest. */
  url: string
  onDelta(news: StateDelta): void
  onConnectionState(connection: ConnectionState, error?: Error): void
}

/** Null if there is nothing to play. */
export type OpenTransport = (options: TransportOptions) => Transport | null

const LOCAL_PLAYER = 'local'

/** Runs the world's modes in this page. */
export const localTransport =
  (name: string): OpenTransport =>
  ({ manifest: { game }, url, onDelta, onConnectionState }) => {
    if (!game) return null
    const rules = new URL(`${FILES_FOLDER}/${game.rules}`, url).href
    let running: Pick<Transport, 'send' | 'tick'> | null = null
    let retry: ReturnType<typeof setTimeout> | undefined
    let isOpen = true

    function begin(rulesModule: RulesModule): void {
      const manager = createManager({
        rulebook: readRulebook(rulesModule, game?.scenes ?? []),
        random: Math.random,
        onError: console.error,
      })
      manager.join(LOCAL_PLAYER, name)
      const report = createDeltaTracker(manager, LOCAL_PLAYER)
      running = {
        send: (request) => handleRequest(manager, LOCAL_PLAYER, request),
        tick(seconds) {
          manager.tick(seconds)
          const news = report()
          if (news) onDelta(news)
        },
      }
      onConnectionState('local')
    }

    function load(failures: number): void {
      // A browser remembers a failed import by its URL.
      import(/* @vite-ignore */ /* webpackIgnore: true */ failures > 0 ? `${rules}?${failures}` : rules).then(
        (rulesModule: RulesModule) => isOpen && begin(rulesModule),
        () => {
          if (!isOpen) return
          onConnectionState('reconnecting')
          retry = setTimeout(() => load(failures + 1), 1000 * backOff(failures + 1))
        },
      )
    }

    load(0)
    onConnectionState('local')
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
