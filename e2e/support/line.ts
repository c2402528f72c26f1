import { once } from 'node:events'
import { connect, createServer } from 'node:net'

/**
 * A TCP relay on loopback, in front of a server that a test has started. A `silent` line keeps its sockets open and
 * holds back what is sent, as a sleeping host does. A `down` line resets them.
 */
export async function openLine(serverUrl) {
  const sockets = new Set()
  let state = 'up'
  let held = []
  let abandoned = new Set()

  function relay(from, to, onData) {
    function pass(deliver) {
      if (abandoned.has(from)) return
      if (state === 'silent') held.push(deliver)
      else deliver()
    }
    sockets.add(from)
    from.on('data', (bytes) => {
      onData(bytes)
      pass(() => to.write(bytes))
    })
    from.on('error', () => {})
    from.on('close', () => {
      sockets.delete(from)
      pass(() => to.end())
    })
  }

  const listener = createServer((page) => {
    if (state === 'down') {
      line.resets++
      page.resetAndDestroy()
      return
    }
    const server = connect(new URL(serverUrl).port, '127.0.0.1')
    relay(page, server, () => {})
    relay(server, page, (bytes) => line.onAnswer?.(String(bytes)))
  })
  await once(listener.listen(0, '127.0.0.1').unref(), 'listening')
  const line = {
    url: `http://127.0.0.1:${listener.address().port}`,
    /** How many connections it has turned away. */
    resets: 0,
    /** Is given what the server sends, before it is passed on. */
    onAnswer: null,
    set(next) {
      state = next
      if (next === 'down') for (const socket of sockets) socket.destroy()
      if (next === 'up') for (const deliver of held) deliver()
      held = []
    },
    /** Comes up for new connections only, as after a change of network. */
    abandon() {
      abandoned = new Set(sockets)
      held = []
      state = 'up'
    },
    close() {
      line.set('down')
      listener.close()
    },
  }
  return line
}
