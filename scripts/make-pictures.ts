// Takes the pictures in docs/images from the demo, the viewer and Blender. `npm run pictures -- tutorial` takes one set.
import { execFileSync } from 'node:child_process'
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { chromium } from '@playwright/test'
import sharp from 'sharp'
import { Color } from 'three'
import { build } from 'vite'
import { COUNTERS } from '../bench/counters.ts'
import { shootViews } from '../bench/views.ts'
import { serve } from '../fixtures/static-site.ts'
import type { Box, Vec3 } from '../src/format/space.ts'
import { createModel } from './art/model.ts'
import { noise, terrain } from './art/nature.ts'
import { CHROMIUM_ARGS, findChromium } from './chromium.js'
import { gallery } from './examples/gallery.ts'
import { filmWalk } from './film-walk.ts'

const [WIDTH, HEIGHT, GAP] = [640, 360, 8]
const folder = mkdtempSync(join(tmpdir(), 'seamwalk-'))
const seamwalk = (...args: string[]): string =>
  execFileSync(process.execPath, ['bin/seamwalk.js', ...args, '--cache', join(folder, 'cache')], { encoding: 'utf8' })
const browser = await chromium.launch({ executablePath: await findChromium(), args: CHROMIUM_ARGS })
const site = await serve(folder)

async function pictureOf(path: string, from: Vec3, to: Vec3, key?: string): Promise<Buffer> {
  const page = await browser.newPage({ viewport: { width: WIDTH, height: HEIGHT } })
  page.setDefaultTimeout(180_000)
  await page.addInitScript(COUNTERS)
  await page.goto(site.url + path)
  await page.waitForFunction(() => window.seamwalk?.snapshot().ready)
  if (key) await page.keyboard.press(key)
  const [{ png }] = await shootViews(page, [{ from, to }])
  await page.close()
  return png
}

const savePair = (name: string, left: Buffer, right: Buffer): Promise<unknown> =>
  sharp({ create: { width: 2 * WIDTH + GAP, height: HEIGHT, channels: 3, background: '#fff' } })
    .composite([left, right].map((input, i) => ({ input, left: i * (WIDTH + GAP), top: 0 })))
    .png({ palette: true })
    .toFile(`docs/images/${name}.png`)

const buildDemo = (): Promise<unknown> => build({ logLevel: 'error', build: { outDir: join(folder, 'demo') } })

async function film(): Promise<void> {
  await buildDemo()
  await filmWalk(browser, `${site.url}demo/index.html`, 'docs/images/walk.webp')
}

async function island(): Promise<void> {
  await buildDemo()
  const demo = (query: string, from: Vec3, to: Vec3): Promise<Buffer> =>
    pictureOf(`demo/index.html?ui=0&${query}`, from, to)
  const harbour: [Vec3, Vec3] = [
    [-108, 22, 232],
    [-20, 20, 40],
  ]
  await savePair('streamed', await demo('', ...harbour), await demo('stream=off', ...harbour))
  const farm: [Vec3, Vec3] = [
    [-150, 30, 60],
    [-212, 14, -8],
  ]
  // With no memory to spare, a zone that nobody is in stays a blockout however near the camera is.
  await savePair('blockout', await demo('stream=off', ...farm), await demo('memoryMB=1', ...farm))
}

async function split(): Promise<void> {
  const model = createModel()
  const hills = {
    height: (x: number, z: number) => 90 * noise(x / 130, z / 130) ** 2 + 9 * noise(x / 25, z / 25),
    colour: (_: number, y: number) => new Color('#5f9a48').lerp(new Color('#d8cfbd'), y / 80),
  }
  model.add('Land', model.mesh(terrain(hills, 0, 0, 512, 160), model.material('#fff')))
  const source = join(folder, 'land.glb')
  await model.save(source)
  seamwalk('build', source, '--out', join(folder, 'land'))
  const { zones }: { zones: { id: string; bounds: Box }[] } = JSON.parse(
    seamwalk('bake', source, '--json', '--out', join(folder, 'cells')),
  )
  const scale = (HEIGHT - 16) / 512
  const cells = zones.map(({ id, bounds: { min, max } }) => {
    const [x, y, width, height] = [
      WIDTH / 2 + min[0] * scale,
      HEIGHT / 2 + min[2] * scale,
      (max[0] - min[0]) * scale,
      (max[2] - min[2]) * scale,
    ]
    return `<rect x="${x}" y="${y}" width="${width}" height="${height}" fill="#e4efd9" stroke="#46603a"/>
    <text x="${x + width / 2}" y="${y + height / 2}" text-anchor="middle" font-family="sans-serif" font-size="12">${id}</text>`
  })
  const map = Buffer.from(
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${HEIGHT}">${cells.join('')}</svg>`,
  )
  await savePair('split', await pictureOf('land/index.html?ui=0&stream=off', [0, 330, 400], [0, -30, 40]), map)
}

async function tutorial(): Promise<void> {
  const zones = join(folder, 'zones')
  const window = join(folder, 'blender.png')
  mkdirSync(zones)
  const blender = ['blender', '--factory-startup', '--python', 'scripts/blender/tutorial.py', '--', zones, window]
  execFileSync('xvfb-run', ['--auto-servernum', '--server-args', '-screen 0 1288x720x24', ...blender])
  await sharp(window).png({ palette: true }).toFile('docs/images/tutorial-blender.png')
  seamwalk('build', zones, '--out', join(folder, 'yard'))
  const view: [Vec3, Vec3] = [
    [1.5, 3, 9],
    [0, 1, -4],
  ]
  await savePair(
    'tutorial-viewer',
    await pictureOf('yard/index.html', ...view),
    await pictureOf('yard/index.html', ...view, 'KeyI'),
  )
}

/** The example's gallery, with a camera in each room and a text on each exhibit. */
async function writeMuseum(zones: string): Promise<void> {
  const places = ['Entrance hall', 'Green room', 'Red room']
  const text = 'One closed line, cast in a single piece. It crosses itself three times, and cannot be untied.'
  for (const [i, [name, model]] of gallery().entries()) {
    model.camera(places[i], [0, 1.6, 3 - 16 * i], [0, 1.6, -8 - 16 * i])
    const exhibits = model.document
      .getRoot()
      .listNodes()
      .filter((node) => node.getExtras().title)
    for (const node of exhibits) node.setExtras({ ...node.getExtras(), text, link: 'https://example.org/knots' })
    await model.save(join(zones, `${name}.glb`))
  }
  copyFileSync('public/icon.svg', join(zones, 'logo.svg'))
  const settings = { site: { title: 'The Museum of Knots', logo: 'logo.svg', view: 'tour' } }
  writeFileSync(join(zones, 'world.json'), JSON.stringify(settings))
}

async function tour(): Promise<void> {
  const [zones, height] = [join(folder, 'rooms'), 700]
  await writeMuseum(zones)
  seamwalk('build', zones, '--out', join(folder, 'museum'))
  async function visit(width: number, link: string, buttons: string[]): Promise<Buffer> {
    const page = await browser.newPage({ viewport: { width, height }, hasTouch: width < 500, isMobile: width < 500 })
    page.setDefaultTimeout(180_000)
    await page.goto(`${site.url}museum/index.html?${link}`)
    await page.waitForFunction(() => window.seamwalk?.snapshot().ready)
    await page.evaluate('seamwalk.settled()')
    for (const name of buttons) await page.getByRole('button', { name }).click()
    return page.screenshot({ animations: 'disabled' }).finally(() => page.close())
  }
  const desktop = await visit(1100, 'at=-0.6,0,0.6&yaw=14&pitch=-4', ['Trefoil', 'Places'])
  const phone = await visit(390, 'at=-1.4,0,-0.4&yaw=21&pitch=-2', ['Trefoil'])
  await sharp({ create: { width: 1100 + 2 * GAP + 390, height, channels: 3, background: '#fff' } })
    .composite([desktop, phone].map((input, i) => ({ input, left: i * (1100 + 2 * GAP), top: 0 })))
    .png({ palette: true })
    .toFile('docs/images/tour.png')
}

const SETS: Record<string, () => Promise<void>> = { film, island, split, tutorial, tour }
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SETS)) await SETS[name]()

await browser.close()
site.close()
rmSync(folder, { recursive: true })
