import { readFileSync } from 'node:fs'
import { posix } from 'node:path'
import { globSync } from 'tinyglobby'
import { expect, test } from 'vitest'

/** Each folder, with those that it may import from. They all come before it, so there is no circle. */
const MAY_IMPORT = {
  format: [],
  tasks: [],
  streaming: ['format', 'tasks'],
  navigation: ['format', 'tasks'],
  decode: ['format'],
  render: ['format', 'tasks', 'streaming', 'decode'],
  world: ['format', 'tasks', 'streaming', 'navigation', 'decode', 'render'],
  rapier: ['format', 'tasks', 'streaming', 'world'],
  features: ['navigation', 'world'],
  react: ['world', 'rapier', 'features'],
  match: ['format', 'tasks', 'streaming', 'world', 'features', 'react'],
  bake: ['format', 'tasks', 'streaming', 'navigation', 'match'],
  tools: ['format', 'tasks', 'streaming', 'navigation', 'match', 'bake'],
  testing: ['format', 'streaming', 'navigation', 'world', 'tools'],
  'entry-points': [
    'format',
    'streaming',
    'navigation',
    'render',
    'world',
    'rapier',
    'features',
    'react',
    'match',
    'tools',
    'testing',
  ],
  apps: [],
}

const layerOf = (path) => path.split('/')[1]

const files = globSync('src/*/**/*.{ts,tsx}', { ignore: ['**/*.test.ts'] }).map((path) => {
  const text = readFileSync(path, 'utf8')
  return {
    path,
    text,
    layer: layerOf(path),
    imports: [...text.matchAll(/(?:from |import\()'([^']+)'/g)].map((match) => match[1]),
    typeImports: [...text.matchAll(/import type [^']*'([^']+)'/g)].map((match) => match[1]),
  }
})

test('imports point toward format and streaming, with no circle', () => {
  const layers = Object.keys(MAY_IMPORT)
  for (const [i, layer] of layers.entries())
    expect(layers.slice(0, i)).toEqual(expect.arrayContaining(MAY_IMPORT[layer]))
  const wrong = files.flatMap(({ path, layer, imports }) =>
    imports
      .filter((name) => name.startsWith('.'))
      .map((name) => layerOf(posix.join(path, '..', name)))
      .filter((target) => target !== layer && !MAY_IMPORT[layer].includes(target))
      .map((target) => `${path} imports ${target}`),
  )
  // It adds the features that every world has.
  expect(wrong).toEqual(['src/world/create-world.ts imports features'])
})

test('format, streaming (with the fader and the detail plan) and the rules of a match know no DOM, three, React or Node', () => {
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

test('only the React layer and the apps load React or Rapier', () => {
  const importing = (pattern) =>
    files.filter(({ imports, typeImports }) =>
      imports.some((name) => pattern.test(name) && !typeImports.includes(name)),
    )
  const outside = (list, pattern) => list.map(({ path }) => path).filter((path) => !pattern.test(path))
  expect(outside(importing(/^react|^@react-three/), /\/(react|apps)\//)).toEqual([])
  expect(outside(importing(/^@.*rapier/), /\/(react|apps)\//)).toEqual([])
})

test('drei is in the apps alone', () => {
  const importers = files.filter(({ imports }) => imports.includes('@react-three/drei'))
  expect([...new Set(importers.map(({ layer }) => layer))]).toEqual(['apps'])
})

test('a feature imports only the plugin API, all of which the package exports', () => {
  const reached = files
    .filter(({ layer }) => layer === 'features')
    .flatMap(({ path, imports }) => imports.map((name) => (name.startsWith('.') ? posix.join(path, '..', name) : name)))
    .filter((target) => target.startsWith('src/') && layerOf(target) !== 'features')
  expect([...new Set(reached)].sort()).toEqual(['src/navigation/index.ts', 'src/world/api/index.ts'])
  expect(readFileSync('src/entry-points/navigation.ts', 'utf8')).toContain("export * from '../navigation/index.ts'")
  expect(readFileSync('src/entry-points/three.ts', 'utf8')).toContain("export * from '../world/api/index.ts'")
})

test('an app imports only the entry points of the package', () => {
  const exported = Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).exports)
  const used = files.filter(({ layer }) => layer === 'apps').flatMap(({ imports }) => imports)
  const own = used.filter((name) => name.startsWith('seamwalk'))
  expect(own.length).toBeGreaterThan(0)
  expect(own.filter((name) => !exported.includes(name.replace('seamwalk', '.')))).toEqual([])
})

const BACK_END = /^src\/render\/(webgl|webgpu)\//

test('one file chooses the back end, and no other outside a back end imports from it', () => {
  const backEndOf = (path) => BACK_END.exec(path)?.[1]
  const reaching = files.flatMap(({ path, imports }) =>
    imports
      .map((name) => backEndOf(posix.join(path, '..', name)))
      .filter((target) => target && target !== backEndOf(path))
      .map((target) => `${path} imports ${target}`),
  )
  expect(reaching).toEqual(['src/render/load-backend.ts imports webgl', 'src/render/load-backend.ts imports webgpu'])
})

test('nothing else asks which renderer it has, or loads three’s nodes', () => {
  const outside = files.filter(({ path, layer }) => !BACK_END.test(path) && layer !== 'apps')
  const asking = outside.filter(({ text }) => /isWebGPU|isWebGL|instanceof WebG/.test(text))
  expect(asking.map(({ path }) => path)).toEqual(['src/render/load-backend.ts'])
  const loading = outside.filter(({ imports, typeImports }) =>
    imports.some((name) => /^three\/(webgpu|tsl)$/.test(name) && !typeImports.includes(name)),
  )
  expect(loading.map(({ path }) => path)).toEqual([])
})

test('only a back end knows the renderer’s insides and its shader language', () => {
  const insides =
    /\.(getContext\(\)|onBeforeCompile|customProgramCacheKey|info\.programs|properties\.get|initTexture|renderBufferDirect|renderObject|fogNode)|gl_Frag|#include </
  const reaching = files.filter(
    ({ path, layer, text }) => !BACK_END.test(path) && layer !== 'apps' && insides.test(text),
  )
  expect(reaching.map(({ path }) => path)).toEqual([])
})

test('what runs in a browser uses nothing that Safari 16.4 lacks', () => {
  const tooNew =
    /AbortSignal\.any\(|Promise\.withResolvers|(Object|Map)\.groupBy|requestIdleCallback|\.(keys|values|entries)\(\)\.(map|filter|some|find|toArray)\(/
  const inBrowser = files.filter(({ layer }) => !['bake', 'tools', 'testing'].includes(layer))
  expect(inBrowser.filter(({ text }) => tooNew.test(text)).map(({ path }) => path)).toEqual([])
})

test('no file imports itself through others, not even for types', () => {
  const importsOf = new Map(
    files.map(({ path, imports }) => [
      path,
      imports.filter((name) => name.startsWith('.')).map((name) => posix.join(path, '..', name)),
    ]),
  )
  const visited = new Set()
  const circles = []
  function visit(path, trail) {
    if (trail.includes(path)) circles.push([...trail.slice(trail.indexOf(path)), path].join(' → '))
    if (visited.has(path)) return
    visited.add(path)
    for (const imported of importsOf.get(path) ?? []) visit(imported, [...trail, path])
  }
  for (const { path } of files) visit(path, [])
  expect(circles).toEqual([])
})
