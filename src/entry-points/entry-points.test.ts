import { build } from 'esbuild'
import { expect, test } from 'vitest'

/** The packages that an entry point's modules import once their types are gone, whether or not they are used. */
async function packagesOf(entryPoint) {
  const { metafile } = await build({
    entryPoints: [`src/entry-points/${entryPoint}.ts`],
    ...{ bundle: true, format: 'esm', platform: 'node', packages: 'external', metafile: true, write: false },
    logLevel: 'silent',
  })
  const imports = Object.values(metafile.inputs).flatMap((input) => input.imports)
  const names = imports.filter(({ external }) => external).map(({ path }) => path)
  return [...new Set(names.map((name) => name.match(/^(@[^/]+\/)?[^/]+/)[0]))]
}

test.each([
  ['three', []],
  ['rapier', []],
  ['game-three', []],
  ['net-three', ['@colyseus/sdk']],
  ['react', ['@react-three/fiber', 'react']],
  ['game-react', ['react']],
])('of the optional packages, %s imports only %j', async (entryPoint, expected) => {
  const optional = (await packagesOf(entryPoint)).filter((name) => /react|rapier|colyseus/.test(name))
  expect(optional.sort()).toEqual(expected)
})
