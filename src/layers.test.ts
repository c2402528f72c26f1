import { readFileSync } from 'node:fs'
import { posix } from 'node:path'
import { globSync } from 'tinyglobby'
import { expect, test } from 'vitest'

const ENGINE = ['format', 'streaming', 'decode', 'three', 'rapier', 'features']

/** The folders that each may import from, besides itself. */
const MAY_IMPORT = {
  format: [],
  streaming: ['format'],
  decode: ['format'],
  three: ENGINE,
  rapier: ENGINE,
  features: ENGINE,
  react: ENGINE,
  match: [...ENGINE, 'react'],
  bake: ['format', 'streaming', 'match'],
  tools: ['format', 'streaming', 'match', 'bake'],
  testing: ['format', 'streaming', 'three', 'tools'],
  'entry-points': [...ENGINE, 'react', 'match', 'tools', 'testing'],
  apps: [],
}

const files = globSync('src/*/**/*.{ts,tsx}', { ignore: ['**/*.test.ts'] }).map((path) => {
  const text = readFileSync(path, 'utf8')
  return {
    path,
    text,
    layer: path.split('/')[1],
    imports: [...text.matchAll(/(?:from |import\()'([^']+)'/g)].map((match) => match[1]),
  }
})

test('imports point toward format and streaming', () => {
  const wrong = files.flatMap(({ path, layer, imports }) =>
    imports
      .filter((name) => name.startsWith('.'))
      .map((name) => posix.join(path, '..', name).split('/')[1])
      .filter((target) => target !== layer && !MAY_IMPORT[layer].includes(target))
      .map((target) => `${path} imports ${target}`),
  )
  expect(wrong).toEqual([])
})

test('format, streaming and the rules of a match know no DOM, three, React or Node', () => {
  const core = files.filter(({ path }) => /^src\/(format|streaming|match\/rules)\//.test(path))
  expect([...new Set(core.flatMap(({ imports }) => imports.filter((name) => !name.startsWith('.'))))]).toEqual([
    'zustand/vanilla',
  ])
  expect(
    core.filter(({ text }) =>
      /\b(window|document|navigator|performance|process)\.|\b(fetch|setTimeout|Date\.now|Math\.random)\(/.test(text),
    ),
  ).toEqual([])
})
