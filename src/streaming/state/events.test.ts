import { expect, test } from 'vitest'
import { createEmitter } from './events.ts'

test('a late subscriber hears of a sticky event once, and of none that has ended', async () => {
  const [events, heard] = [createEmitter(() => {}), []]
  events.emitSticky('ready', 1)
  events.on('ready', (event) => heard.push(event))
  events.on('ready', () => heard.push('cancelled'))()
  await null
  events.on('ready', (event) => heard.push(`second ${event}`))
  events.emitSticky('ready', 2)
  await null
  events.emitSticky('ready', undefined)
  events.on('ready', () => heard.push('too late'))
  await null
  expect(heard).toEqual([1, 2, 'second 2'])
})

test('a listener that throws stops no other', () => {
  const seen = []
  const events = createEmitter((error) => seen.push(error.message))
  events.on('cue', () => JSON.parse('{'))
  events.on('cue', (event) => seen.push(event))
  events.emit('cue', 'heard')
  expect(seen).toEqual([expect.stringContaining('JSON'), 'heard'])
})
