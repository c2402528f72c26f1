import { truncateSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import sharp from 'sharp'
import { PlaneGeometry } from 'three'
import { describe, expect, onTestFinished, test } from 'vitest'
import { bake, ground, project } from '../../fixtures/bake.ts'
import { noisyImage } from '../../fixtures/worlds.ts'
import { BakeError } from './bake-error.ts'
import { LIMITS } from './limits.ts'
import { io } from './read/io.ts'

/** A textured model as a .gltf with its .bin and image, after `edit` has had its way with the parts. */
async function loose(edit = () => {}) {
  const model = ground()
  model.add('Sign', model.mesh(new PlaneGeometry(), model.material('#fff', await noisyImage(8, 1))))
  const { json, resources } = await io.writeJSON(model.document, { basename: 'a' })
  const files = { 'a.gltf': json, 'a.bin': resources[json.buffers[0].uri], 'sign.jpg': resources[json.images[0].uri] }
  json.images[0].uri = 'sign.jpg'
  edit(json, files)
  return files
}
const glb = async (edit) => ({ 'a.glb': edit(await ground().toBytes()) })
const settings = (content) => ({ 'a.glb': ground(), 'beach.glb': ground(80), 'world.json': content })
const rename = (files, from, to) => {
  files[to] = files[from]
  delete files[from]
}

describe('is refused, with the file, the cause and the fix', () => {
  test.each([
    ['an empty file', () => ({ 'a.glb': '' }), /a\.glb is empty\. Export/],
    ['a truncated file', () => glb((bytes) => bytes.subarray(0, 700)), /a\.glb is truncated: it has 700 of \d+ bytes/],
    [
      'a Git LFS pointer',
      () => ({ 'a.glb': 'version https://git-lfs.github.com/spec/v1\n' }),
      /a\.glb is a Git LFS pointer.*git lfs pull/,
    ],
    ['a page', () => ({ 'a.glb': '<!DOCTYPE html>' }), /a\.glb is an HTML/],
    ['glTF 1.0', () => ({ 'a.gltf': { asset: { version: '1.0' } } }), /a\.gltf is glTF 1\.0\. Export/],
    ['binary glTF 1.0', () => glb((bytes) => bytes.with(4, 1)), /a\.glb is glTF 1\.0/],
    [
      'a missing buffer',
      () => loose((_, files) => delete files['a.bin']),
      /a\.gltf refers to "a\.bin", which is missing/,
    ],
    [
      'a missing image',
      () => loose((_, files) => delete files['sign.jpg']),
      /a\.gltf refers to "sign\.jpg", which is missing/,
    ],
    [
      'too many nodes',
      () => ({ 'a.gltf': { asset: { version: '2.0' }, nodes: Array(500_001).fill({}) } }),
      /500001 nodes, and the limit/,
    ],
    [
      'nodes nested too deep',
      () => ({
        'a.gltf': {
          asset: { version: '2.0' },
          nodes: Array.from({ length: 600 }, (_, i) => (i ? { children: [i - 1] } : {})),
        },
      }),
      /over 512 deep/,
    ],
    [
      'an image that is too large',
      async () => ({
        ...(await loose()),
        'sign.jpg': await sharp({ create: { width: 16_385, height: 1, channels: 3, background: 'red' } })
          .png()
          .toBuffer(),
      }),
      /image "sign\.jpg" cannot be used: it is 16385 × 1 pixels, and the limit is 16384\. Resize it\.$/,
    ],
    [
      'a short buffer',
      () => loose((_, files) => Object.assign(files, { 'a.bin': files['a.bin'].subarray(0, 50) })),
      /a\.gltf: buffer view \d is out of range/,
    ],
    [
      'a damaged image',
      () => loose((_, files) => Object.assign(files, { 'sign.jpg': 'text' })),
      /a\.gltf: image "sign\.jpg" cannot be used/,
    ],
    [
      'an unknown extension',
      () => loose((json) => Object.assign(json, { extensionsRequired: ['ACME_fur'] })),
      /requires the unknown extension ACME_fur/,
    ],
    [
      'a cycle',
      () => loose(({ nodes }) => nodes.forEach((node, i) => void Object.assign(node, { children: [1 - i] }))),
      /node "Ground" is its own ancestor/,
    ],
    [
      'an accessor out of range',
      () => loose(({ accessors }) => Object.assign(accessors[0], { count: 1e6 })),
      /accessor 0 is out of range/,
    ],
    [
      'a name that is not text',
      () => loose(({ nodes }) => Object.assign(nodes[1], { name: { en: 'Sign' } })),
      /a\.gltf: the name of nodes\[1\] is not text\. Rename/,
    ],
    ['a name with escape codes', () => ({ 'a\x1b[2J.glb': '' }), /a\\u001b\[2J\.glb is empty/],
    ['NaN positions', () => loose((_, files) => files['a.bin'].fill(255)), /NaN or infinite positions/],
    [
      'a remote URI',
      () => loose(({ images }) => Object.assign(images[0], { uri: 'https://example.invalid/a.png' })),
      /which is remote/,
    ],
    [
      'a URI out of the project',
      () => loose(({ images }) => Object.assign(images[0], { uri: '..%2F..%2Fa.png' })),
      /outside the project/,
    ],
    [
      'two files with one id',
      async () => ({ ...(await loose()), 'a.glb': ground() }),
      /a\.glb and .*a\.gltf would both be zone "a"/,
    ],
    ['no model at all', () => ({}), /holds no \.glb or \.gltf file/],
    ['a wrong key', () => settings({ horizn: 9 }), /world\.json: unknown key "horizn"\. Did you mean "horizon"\?/],
    [
      'a wrong key in a zone',
      () => settings({ zones: { a: { rotationy: 9 } } }),
      /"rotationy" in "zones\.a"\. Did you mean "rotationY"\?/,
    ],
    ['a wrong value', () => settings({ margin: '12' }), /world\.json: "margin": expected number/],
    ['a wrong zone id', () => settings({ zones: { Beech: {} } }), /names "Beech".*Did you mean "beach"\?/],
    ['a wrong start', () => settings({ start: 'bech' }), /"start" names "bech".*Did you mean "beach"\?/],
    ['a key set twice', () => settings('{"margin": 1,\n"margin": 2}'), /line 2: "margin" is set twice/],
    ['broken JSON', () => settings('{\n\n"margin" 1}'), /line 3: not valid JSON \(colon expected\)/],
    ['settings of a later version', () => settings({ version: 2 }), /Update Seamwalk/],
  ])('%s', async (_, files, message) => {
    const failure = await bake(await files()).catch((error) => error)
    expect(failure).toBeInstanceOf(BakeError)
    expect(failure.message).toMatch(message)
  })
})

describe('gives the same world as a clean file', () => {
  const moved = (to, uri) => (json, files) => {
    rename(files, 'sign.jpg', to)
    json.images[0].name = 'sign.jpg'
    json.images[0].uri = uri
  }
  test.each([
    [
      'a BOM and CRLF',
      (json, files) =>
        Object.assign(files, { 'a.gltf': `\uFEFF${JSON.stringify(json, null, 1).replaceAll('\n', '\r\n')}` }),
    ],
    [
      'null for what is left out',
      ({ nodes, materials, scenes }) => {
        for (const each of [...nodes, ...materials, ...scenes]) Object.assign(each, { extras: null, extensions: null })
        for (const node of nodes) Object.assign(node, { children: null, camera: null, skin: null, matrix: null })
      },
    ],
    ['backslashes and another letter case', moved('Maps/Sign.JPG', 'maps\\sign.jpg')],
    ['an encoded URI', moved('знак #1.jpg', encodeURIComponent('знак #1.jpg'))],
    ['a URI that should have been encoded', moved('100% a%20b.jpg', '100% a%20b.jpg')],
    [
      'settings with a BOM, comments and trailing commas',
      (_, files) => Object.assign(files, { 'World.json': '\uFEFF// hi\r\n{"margin": 12, /* m */}\r\n' }),
    ],
  ])('%s', async (_, edit) => {
    expect((await bake(await loose(edit))).manifest).toEqual((await bake(await loose())).manifest)
  })
})

test.each([
  [null, undefined],
  [7, '7'],
])('a name of %s is read as %s', async (given, meant) => {
  const named = (name) =>
    loose(({ nodes, meshes, materials, scenes }) => {
      for (const each of [...nodes, ...meshes, ...materials, ...scenes]) each.name = name
    })
  expect((await bake(await named(given))).manifest).toEqual((await bake(await named(meant))).manifest)
})

test('a file that is too large is refused unread, and so are too many files', async () => {
  const { bake, source, write } = await project({ 'a.glb': '' })
  truncateSync(join(source, 'a.glb'), 2 ** 30 + 1)
  await expect(bake()).rejects.toThrow('a.glb is over the limit of 1024 MB')
  const { zones } = LIMITS
  onTestFinished(() => void Object.assign(LIMITS, { zones }))
  Object.assign(LIMITS, { zones: 2 })
  await write({ 'b.glb': '', 'c.glb': '' })
  await expect(bake()).rejects.toThrow('holds 3 models, and the limit is 2')
})

test('a tolerant bake reports a faulty file, keeps its last good bake, and bakes the rest', async () => {
  const { bake, write } = await project({ 'a.glb': ground() })
  await bake()
  await write({ 'a.glb': 'half a fi', 'b.glb': ground(80), 'c.glb': '' })
  const world = await bake({ tolerant: true })
  expect(world.faults).toEqual([expect.stringContaining('a.glb'), expect.stringContaining('c.glb is empty')])
  expect(world.zones.map(({ id }) => id)).toEqual(['a', 'b'])
})

test('a model with random bytes changed either bakes or is refused by name', async () => {
  const bytes = await ground().toBytes()
  const { bake, write } = await project()
  const edits = fc.array(fc.tuple(fc.nat(bytes.length - 1), fc.oneof(fc.nat(255), fc.integer({ min: 48, max: 57 }))), {
    minLength: 1,
    maxLength: 3,
  })
  await fc.assert(
    fc.asyncProperty(edits, async (changes) => {
      await write({ 'a.glb': changes.reduce((all, [at, value]) => all.with(at, value), bytes) })
      const outcome = await bake().catch((error) => error)
      if (outcome instanceof Error)
        expect(outcome).toMatchObject({ name: 'BakeError', message: expect.stringContaining('a.glb') })
      else
        expect(outcome.zones.flatMap(({ bounds }) => [...bounds.min, ...bounds.max]).every(Number.isFinite)).toBe(true)
    }),
    { seed: 7, numRuns: 150 },
  )
})
