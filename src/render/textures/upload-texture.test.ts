import { expect, test, vi } from 'vitest'
import { createDisposeScope } from '../../tasks/dispose-scope.ts'
import { uploadTexture } from './upload-texture.ts'

test('an upload waits for a lost context, and makes no texture meanwhile', () => {
  const gpu = { isLost: true, createTexture: vi.fn(() => ({ isLost: gpu.isLost, upload() {}, dispose() {} })) }
  const image = { mipmaps: [{ width: 1, height: 1, data: new Uint8Array(4) }], compression: null }
  const task = uploadTexture(gpu, image, '', createDisposeScope())
  const { value: step } = task.next()
  expect([gpu.createTexture.mock.calls.length, step.until?.()]).toEqual([0, false])
  gpu.isLost = false
  expect([step.until(), [...task].length, gpu.createTexture.mock.calls.length]).toEqual([true, 1, 1])
})
