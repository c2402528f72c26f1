import { retryUrlOf } from '../../format/urls.ts'
import { backOff } from '../../tasks/retry.ts'
import { botRoutesOf } from '../rules/bot-routes.ts'
import { Manager } from '../rules/manager.ts'
import { createDeltaTracker, handleRequest, type StateDelta } from '../rules/protocol.ts'
import { type RulesModule, readRulebook } from '../rules/rulebook.ts'
import type { Transport, TransportOptions } from './transport.ts'

const LOCAL_PLAYER = 'local'

/** Runs the world's modes in this page. Null if the world has none. */
export function openLocalTransport(options: TransportOptions): Transport | null {
  const { world, onDelta, onConnectionState } = options
  if (!world.modes) return null
  const { rulesUrl, scenes: modeScenes } = world.modes
  /** Null until the modes' code has loaded. */
  let running: { manager: Manager; nextDelta(): StateDelta | null } | null = null
  let retryTimer: ReturnType<typeof setTimeout> | undefined
  let isOpen = true
  let { playerName } = options

  function run(rulesModule: RulesModule): void {
    if (!isOpen) return
    const rulebook = readRulebook(rulesModule, modeScenes)
    const findBotRoute = world.navmesh ? botRoutesOf(options.openNavigation, console.error) : undefined
    const manager = new Manager({ rulebook, random: Math.random, onError: console.error, findBotRoute })
    manager.join(LOCAL_PLAYER, playerName)
    running = { manager, nextDelta: createDeltaTracker(manager, LOCAL_PLAYER) }
    onConnectionState('local')
  }

  function retryLater(failures: number): void {
    if (!isOpen) return
    onConnectionState('reconnecting')
    retryTimer = setTimeout(() => loadRules(failures), 1000 * backOff(failures))
  }

  function loadRules(failures: number): void {
    // A browser remembers a failed import by its URL, and a cache may too, so each retry needs another.
    const url = failures > 0 ? retryUrlOf(rulesUrl, Math.random()) : rulesUrl
    import(/* @vite-ignore */ /* webpackIgnore: true */ url).then(run, () => retryLater(failures + 1))
  }

  loadRules(0)
  onConnectionState('local')
  return {
    isLocal: true,
    send(request) {
      if (running) handleRequest(running.manager, LOCAL_PLAYER, request)
    },
    rename(name) {
      playerName = name
      running?.manager.rename(LOCAL_PLAYER, name)
    },
    tick(seconds) {
      if (!running) return
      running.manager.tick(seconds)
      const delta = running.nextDelta()
      if (delta) onDelta(delta)
    },
    close() {
      isOpen = false
      clearTimeout(retryTimer)
    },
  }
}
