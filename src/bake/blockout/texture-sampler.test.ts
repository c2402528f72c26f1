import { expect, test, vi } from 'vitest'
import { createSamplerCache } from './texture-sampler.ts'

test('of the samplers of many images, only those that were used last are kept', () => {
  const cached = createSamplerCache()
  const [createCommon, createRare] = [vi.fn(() => ({})), vi.fn(() => ({}))]
  cached('rare', createRare)
  for (let i = 0; i < 100; i++) {
    cached('common', createCommon)
    cached(`image ${i}`, () => ({}))
  }
  cached('rare', createRare)
  expect([createCommon.mock.calls.length, createRare.mock.calls.length]).toEqual([1, 2])
})
