import { expect, test } from 'vitest'
import { downloadOf } from './progress.ts'

test('a shared file counts once, a previewed one not at all, and what is in memory as come', () => {
  const shared = { sharedGeometry: { bytes: 100 }, photo: { bytes: 5000, previewed: true } }
  const asset = (file, state) => ({ state, request: { asset: { file, bytes: 5400, shared } } })
  const received = (file) => ({ a: 50, sharedGeometry: Infinity })[file] ?? 0
  expect(downloadOf([asset('a', 'loading'), asset('b', 'queued')], received)).toEqual({ loaded: 150, total: 700 })
  expect(downloadOf([asset('a', 'ready'), asset('b', 'queued')], () => 0)).toEqual({ loaded: 400, total: 700 })
})
