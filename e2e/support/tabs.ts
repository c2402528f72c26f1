import { buildOf } from '../../src/format/manifest-file.ts'
import { openColyseusTransport } from '../../src/match/colyseus/colyseus-transport.ts'

const transports = []
export function closeTabs() {
  for (const transport of transports.splice(0)) transport.close()
}

const storageOf = (stored) => ({
  getItem: (key) => stored.get(key) ?? null,
  setItem: (key, value) => stored.set(key, value),
  removeItem: (key) => stored.delete(key),
})

/**
 * A page's own transport, run in Node. It answers each spawn command at once. `stored` is the tab's storage, and `browser`
 * that of all its browser's tabs.
 */
export function openTab(server, { name = 'Ann', room = 'main', timing, stored = new Map(), browser = new Map() } = {}) {
  const window = new EventTarget()
  const tab = {
    view: {},
    states: [],
    error: null,
    /** Unloads it. A browser would also close its socket, which is left to the test. */
    unload() {
      window.dispatchEvent(new Event('pagehide'))
      transport.close()
    },
    reopen: () => openTab(server, { name, room, timing, stored, browser }),
    /** Opens another tab of the same browser. */
    openAnother: (changes) => openTab(server, { name, room, timing, browser, ...changes }),
    close: () => transport.close(),
    rename: (next) => transport.rename(next),
  }
  const options = {
    world: { build: buildOf({}) },
    playerName: name,
    onDelta({ view }) {
      Object.assign(tab.view, view)
      if (view?.spawnCommand) transport.send({ type: 'synced', sequence: view.spawnCommand.sequence })
    },
    onConnectionState(state, error) {
      tab.states.push(state)
      tab.error = error?.message ?? null
    },
  }
  // Only for this call, since other tests run in the same process.
  Object.assign(globalThis, { window, sessionStorage: storageOf(stored), localStorage: storageOf(browser) })
  const transport = openColyseusTransport({ server, room }, options, timing)
  delete globalThis.window
  delete globalThis.sessionStorage
  delete globalThis.localStorage
  transports.push(transport)
  return tab
}
