import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { expect, test } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { parseSettings } from '../../bake/settings.ts'
import { pageOf } from './page.ts'

const TEMPLATE = readFileSync('src/apps/viewer/index.html', 'utf8')
const SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><!-- secret --><script>secret()</script><rect width="40" height="20" fill="red"/></svg>`
const photo = () =>
  sharp({ create: { width: 1260, height: 2400, channels: 3, background: '#36c' } })
    .withExif({ IFD0: { Artist: 'secret' } })
    .withMetadata({ orientation: 6 })
    .jpeg()
    .toBuffer()

test('a site’s images are published upright, small and without metadata; the page and apps have their URLs', async () => {
  const site = { title: 'Hall', url: 'https://example.org/hall', logo: 'logo.svg', picture: 'photo.jpg', view: 'tour' }
  const files = { 'a.glb': ground(), 'logo.svg': SVG, 'photo.jpg': await photo(), 'world.json': { site } }
  const baked = await bake(files)
  const { logo, icon, picture } = baked.manifest.site
  expect(baked.files).toEqual(expect.arrayContaining([logo, icon, picture]))
  const images = [logo, icon, picture].map((file) => readFileSync(join(baked.store, file)))
  expect(files['photo.jpg'].includes('secret')).toBe(true)
  expect(images.filter((bytes) => bytes.includes('secret'))).toEqual([])
  expect(await Promise.all(images.map((bytes) => sharp(bytes).metadata()))).toMatchObject([
    { format: 'png', width: 384, height: 192 },
    { format: 'png', width: 192, height: 192 },
    { format: 'jpeg', width: 1200, height: 630 },
  ])

  const html = pageOf(baked.manifest.site, {}, TEMPLATE)
  expect(html).toContain(`property="og:image" content="https://example.org/hall/world/files/${picture}"`)
  expect(html.match(/rel="icon" href="(.*?)"/g)).toEqual([`rel="icon" href="./world/files/${icon}"`])
  const page = await openWorld(baked)
  await page.until(() => page.world.info())
  expect(page.world.info().site).toMatchObject({ title: 'Hall', view: 'tour', logo: `${page.site.url}files/${logo}` })
})

test.for([
  ['missing.png', /refers to "missing.png", which is missing/],
  ['text.png', /world\.json: "text.png" cannot be read as an image \(.+\)\. Save it again/],
  ['logo.psd', /"logo.psd" cannot be used there. Save it as one of .*\.svg/],
])('a logo of %s is refused by name', async ([logo, message]) => {
  const files = { 'a.glb': ground(), 'text.png': 'no image', 'logo.psd': '8BPS', 'world.json': { site: { logo } } }
  await expect(bake(files)).rejects.toThrow(message)
})

test.for([
  [{ url: 'javascript:alert(1)' }, '"site.url": expected an address'],
  [{ url: 'https://ann:secret@example.org/' }, '"site.url": expected an address'],
  [{ language: 'German' }, '"site.language": expected a language tag'],
  [{ titel: 'Hall' }, 'Did you mean "title"?'],
])('a site of %j is refused', ([site, message]) => {
  expect(() => parseSettings(JSON.stringify({ site }), 'world.json')).toThrow(message)
})
