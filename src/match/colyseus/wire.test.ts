import { expect, test } from 'vitest'
import { game } from '../../../fixtures/match.ts'
import { createDeltaTracker } from '../rules/protocol.ts'
import { readRequest } from '../server/messages.ts'
import { sendRequest } from './colyseus-transport.ts'
import { DELTA_MESSAGE, deltaFromWire, deltaToWire, PROTOCOL, ROOM_TYPE } from './wire.ts'

// The literals here are what release 0.1 sends and expects. They change only with the protocol's number.

test('the protocol, the room and the delta message have their released names', () => {
  expect([PROTOCOL, ROOM_TYPE, DELTA_MESSAGE]).toEqual([1, 'seamwalk', 'news'])
})

test.each([
  [
    '{"type":"move","ticket":3,"time":1.5,"position":[1,2,3]}',
    { type: 'move', sequence: 3, time: 1.5, position: [1, 2, 3] },
  ],
  ['{"type":"synced","ticket":0}', { type: 'synced', sequence: 0 }],
  ['{"type":"failed","ticket":4}', { type: 'failed', sequence: 4 }],
  ['{"type":"start","mode":"siege"}', { type: 'start', mode: 'siege' }],
])('a page sends %s, and a server reads it', (json, request) => {
  const sent = []
  sendRequest({ sendBytes: (type, bytes) => sent.push(type, new TextDecoder().decode(bytes)) }, request)
  expect(sent).toEqual([0, json])
  expect(readRequest(new TextEncoder().encode(json))).toStrictEqual(request)
})

test('a first delta has every key of protocol 1, and a later one only what has changed', () => {
  const { manager, move } = game({ title: 'Race' })
  const nextDelta = createDeltaTracker(manager, 'p0')
  const player = { isBot: false, team: null, status: 'synced', connected: true, inPlay: true }
  const first = {
    view: {
      mode: 'lobby',
      title: 'lobby',
      goal: '',
      phase: 'lobby',
      round: 0,
      rounds: 1,
      isTieBreaker: false,
      secondsLeft: null,
      teams: [],
      players: [
        { id: 'p0', name: 'P0', colour: '#e8603c', ...player },
        { id: 'p1', name: 'P1', colour: '#3c8ce8', ...player },
      ],
      result: null,
      modes: [{ name: 'm', title: 'Race' }],
      you: 'p0',
      hint: null,
      notice: null,
      order: { ticket: 1, position: null, yaw: null, quiet: false },
      world: null,
      hasScene: false,
      spawns: [],
      camera: null,
      marker: null,
    },
  }
  function expectOnWire(message) {
    const delta = nextDelta()
    expect(deltaToWire(delta)).toStrictEqual(message)
    expect(deltaFromWire(message)).toStrictEqual(delta)
  }
  expectOnWire(first)

  move('p1', [4, 5, 6])
  expectOnWire({ poses: [{ id: 'p1', ticket: 1, time: 0, position: [4, 5, 6], yaw: 0 }] })

  manager.start('p0', 'nothing')
  expectOnWire({ view: { notice: { serial: 1, text: 'There is no mode "nothing". There are: lobby, m.' } } })
})

test('a mode’s spawn command and mode scene go as `order` and `hasScene`', () => {
  const { manager } = game({ spawns: [{ position: [7, 8, 9], yaw: 2 }] }, { people: 1, modeScenes: { m: {} } })
  manager.start('p0', 'm')
  const { order, hasScene } = deltaToWire(createDeltaTracker(manager, 'p0')()).view
  const view = { order: { ticket: 2, position: [7, 8, 9], yaw: 2, quiet: false }, hasScene: true }
  expect({ order, hasScene }).toStrictEqual(view)
  expect(deltaFromWire({ view }).view).toStrictEqual({
    spawnCommand: { sequence: 2, position: [7, 8, 9], yaw: 2, quiet: false },
    hasModeScene: true,
  })
})
