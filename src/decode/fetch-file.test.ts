import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { unzipSync } from 'node:zlib'
import draco from 'draco3dgltf'
import fc from 'fast-check'
import sharp from 'sharp'
import { afterEach, expect, test, vi } from 'vitest'
import { bake, ground } from '../../fixtures/bake.ts'
import { serve } from '../../fixtures/static-site.ts'
import { noisyImage } from '../../fixtures/worlds.ts'
import { digest } from '../bake/file-store.ts'
import { readManifest, writeManifest } from '../format/manifest-file.ts'
import { createModelParser } from './decode-model.ts'
import { download } from './fetch-file.ts'
import { packModel } from './pack-model.ts'
import { createDecodeService } from './service.ts'

afterEach(() => vi.useRealTimers())
const { signal } = new AbortController()

/** One to three bytes changed, or the end cut off. */
const mutationsOf = (bytes) =>
  fc
    .oneof(
      fc
        .array(fc.tuple(fc.nat(bytes.length - 1), fc.nat(255)), { minLength: 1, maxLength: 3 })
        .map((changes) => changes.reduce((all, [at, value]) => all.with(at, value), new Uint8Array(bytes))),
      fc.nat(bytes.length - 1).map((length) => new Uint8Array(bytes.subarray(0, length))),
    )
    .filter((mutant) => !bytes.equals(mutant))

async function served({ onTestFinished }) {
  const world = await bake({ 'a.glb': ground() })
  const site = await serve(world.store)
  onTestFinished(site.close)
  const { file } = world.zones[0].closeup
  return { world, site, url: site.url + file, bytes: readFileSync(join(world.store, file)) }
}

test('no mutation of a baked file gets past its hash', async (context) => {
  const { site, url, bytes } = await served(context)
  const service = createDecodeService(draco.createDecoderModule())
  expect((await service.model(0, url)).buffer.byteLength).toBeGreaterThan(0)
  const isRefused = fc.asyncProperty(mutationsOf(bytes), async (mutant) => {
    site.intercept = (_, response) => Boolean(response.end(mutant))
    await expect(service.model(0, url)).rejects.toThrow('is not the file that was baked')
  })
  await fc.assert(isRefused, { seed: 3, numRuns: 60 })
})

test('compressed data that is damaged behind a sound hash is refused or read, and the next is read whole', async (context) => {
  const bytes = unzipSync((await served(context)).bytes)
  const parse = createModelParser(draco.createDecoderModule())
  const decodeModel = (glb) => parse(glb).then(packModel)
  vi.spyOn(console, 'error').mockImplementation(() => {})
  const read = () => decodeModel(new Uint8Array(bytes).buffer)
  const { buffer } = await read()
  const outcomes = new Set()
  const head = bytes.subarray(0, 28 + bytes.readUint32LE(12))
  const ends = fc.asyncProperty(mutationsOf(bytes.subarray(head.length)), async (data) => {
    const mutant = Uint8Array.from([...head, ...data])
    outcomes.add(
      await decodeModel(mutant.buffer).then(
        () => 'read',
        (error) => error instanceof Error && 'refused',
      ),
    )
  })
  await fc.assert(ends, { seed: 5, numRuns: 300 })
  expect(outcomes).toEqual(new Set(['read', 'refused']))
  expect(new Uint8Array((await read()).buffer)).toEqual(new Uint8Array(buffer))
})

test('a mutated manifest is refused by name, and one that was only reformatted is read', async (context) => {
  const { manifest } = (await served(context)).world
  const text = writeManifest(manifest)
  expect(readManifest(JSON.stringify(JSON.parse(text), null, 2), 'url')).toEqual(manifest)
  expect(() => readManifest(text.replace('"seamwalk":3', '"seamwalk":4'), 'url')).toThrow('Update Seamwalk')
  const isRefused = fc.property(mutationsOf(Buffer.from(text)), (mutant) => {
    expect(() => readManifest(new TextDecoder().decode(mutant), 'the.url')).toThrow(/^the\.url /)
  })
  fc.assert(isRefused, { seed: 9, numRuns: 300 })
})

test('a download that stalls or is reset part-way fails with the cause', async (context) => {
  const { site, url } = await served(context)
  let open = null
  site.intercept = (_, response) => {
    open = response.writeHead(200, { 'Content-Length': 99 })
    return response.write('half')
  }
  await expect(download(url, signal, 'default', () => open.destroy())).rejects.toThrow(`Could not fetch ${url}`)
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  await expect(download(url, signal, 'default', () => vi.advanceTimersByTime(15_000))).rejects.toThrow('stalled')
})

test('a 404 that a CDN keeps, whatever a request says, is passed on the next try', async (context) => {
  const { site, url } = await served(context)
  const service = createDecodeService(draco.createDecoderModule())
  const cached = new Set()
  let isUploaded = false
  site.intercept = (_, response) => {
    if (!isUploaded) cached.add(response.req.url)
    return cached.has(response.req.url) && Boolean(response.writeHead(404, { 'Cache-Control': 'immutable' }).end())
  }
  for (const _ of [1, 2, 3]) await expect(service.model(0, url)).rejects.toThrow(`${url}: the server answered 404`)
  isUploaded = true
  expect((await service.model(0, url)).buffer.byteLength).toBeGreaterThan(0)
})

test('a server that is failing gets one request a try', async (context) => {
  const { site, url } = await served(context)
  const service = createDecodeService(draco.createDecoderModule())
  site.intercept = (_, response) => Boolean(response.writeHead(503).end())
  for (const _ of [1, 2, 3]) await expect(service.model(0, url)).rejects.toThrow('answered 503')
  expect(site.requests).toHaveLength(3)
})

test('an image that the host has recompressed is reported with the fix', async (context) => {
  const { site } = await served(context)
  const image = await noisyImage(16, 1)
  const webp = await sharp(image).webp().toBuffer()
  site.intercept = (_, response) => Boolean(response.writeHead(200, { 'Content-Type': 'image/webp' }).end(webp))
  const service = createDecodeService(draco.createDecoderModule())
  await expect(service.image(0, `${site.url}${digest(image)}.jpg`, {})).rejects.toThrow(/recompress.*no-transform/)
})

test("a signed URL's query is sent as it is, and is left out of messages", async (context) => {
  const { site, url } = await served(context)
  const query = '?key=a/b%2Bc~'
  site.intercept = (_, response) => !response.req.url.endsWith(query) && Boolean(response.writeHead(403).end())
  const service = createDecodeService(draco.createDecoderModule())
  expect((await service.model(0, url + query)).buffer.byteLength).toBeGreaterThan(0)
  await expect(service.model(0, `${url}?key=old`)).rejects.toThrow(`Could not fetch ${url}: the server answered 403.`)
})
