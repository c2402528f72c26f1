import { readFileSync } from 'node:fs'
import { posix } from 'node:path'
import { globSync } from 'tinyglobby'
import { expect, test } from 'vitest'

/** The folders that each may import from, besides itself. */
const MAY_IMPORT = {
  core: [],
  game: ['core'],
  bake: ['core', 'game'],
  decode: ['core'],
  scene: ['core', 'decode'],
  physics: ['core', 'decode', 'scene'],
  runtime: ['core', 'decode', 'scene', 'physics'],
  player: ['core', 'physics', 'runtime'],
  inspector: ['core', 'physics', 'runtime'],
  ambience: ['core', 'runtime'],
  things: ['core', 'physics', 'runtime'],
  react: ['core', 'physics', 'runtime', 'player', 'inspector', 'ambience', 'things'],
  play: ['core', 'game', 'physics', 'runtime', 'react'],
  net: ['core', 'game', 'play'],
  server: ['core', 'game'],
  serve: ['core', 'bake'],
  vite: ['core', 'bake', 'serve'],
  audit: ['core', 'bake'],
  testing: ['core', 'audit', 'runtime'],
  cli: ['core', 'game', 'audit', 'bake', 'serve', 'server'],
  viewer: [],
  demo: [],
}

const files = globSync('src/*/**/*.{ts,tsx}', { ignore: ['**/*.test.ts', 'src/test-support/**'] }).map((path) => {
  const text = readFileSync(path, 'utf8')
  return {
    path,
    text,
    layer: path.split('/')[1],
    imports: [...text.matchAll(/(?:from |import\()'([^']+)'/g)].map((match) => match[1]),
  }
})

test('imports point toward core', () => {
  const wrong = files.flatMap(({ path, layer, imports }) =>
    imports
      .filter((name) => name.startsWith('.'))
      .map((name) => posix.join(path, '..', name).split('/')[1])
      .filter((target) => target !== layer && !MAY_IMPORT[layer].includes(target))
      .map((target) => `${path} imports ${target}`),
  )
  expect(wrong).toEqual([])
})

test('core and game know no DOM, three, React or Node', () => {
  const core = files.filter(({ layer }) => layer === 'core' || layer === 'game')
  expect([...new Set(core.flatMap(({ imports }) => imports.filter((name) => !name.startsWith('.'))))]).toEqual([
    'zustand/vanilla',
  ])
  expect(
    core.filter(({ text }) =>
      /\b(window|document|navigator|performance|process)\.|\b(fetch|setTimeout|Date\.now|Math\.random)\(/.test(text),
    ),
  ).toEqual([])
})
