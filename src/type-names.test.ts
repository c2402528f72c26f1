import { readFileSync } from 'node:fs'
import { globSync } from 'tinyglobby'
import { expect, test } from 'vitest'

const DECLARATION = /^(?:export )?(?:abstract )?(?:interface|type|class) ([A-Z]\w*)/gm

test('each name of a type or a class is declared once, whether it is exported or not', () => {
  const declaredIn = new Map()
  for (const path of globSync('src/**/*.{ts,tsx}', { ignore: ['**/*.test.ts'] })) {
    for (const [, name] of readFileSync(path, 'utf8').matchAll(DECLARATION))
      declaredIn.set(name, [...(declaredIn.get(name) ?? []), path])
  }
  expect(declaredIn.get('Streamer')).toEqual(['src/streaming/zones/streamer.ts'])
  expect([...declaredIn].filter(([, paths]) => paths.length > 1)).toEqual([])
})
