import { expect, test } from 'vitest'
import { keepMethods, namesInUse } from '../../scripts/unused-methods.ts'

test('the worker’s build keeps the methods that can be called, and no others', () => {
  const code = `
    class Shape {
      get size() { return 1 }
      called() { return this.indirect() + this['byString']() + this[\`byTemplate\`]() + this.size + this }
      indirect() { return 2 }
      byString() { return 3 }
      byTemplate() { return 4 }
      toString() { return '!' }
      dead() { return this.onlyFromDead() + this.dead() }
      onlyFromDead() { return 5 }
    }
    new Shape().called()`
  const kept = keepMethods(code, namesInUse(code))
  expect(kept).not.toMatch(/dead/i)
  expect(new Function(kept.replace('new Shape', 'return new Shape'))()).toBe('10!')
})
