import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { globSync } from 'tinyglobby'
import { readManifest, writeManifest } from '../src/format/manifest-file.ts'
import { filesInPack } from '../src/format/pack.ts'
import type { Vec3 } from '../src/format/space.ts'
import { OUT, type Row, SITE, settle } from './harness.ts'
import { STREET } from './real-worlds.ts'
import { buildSite, inCorpus, visitViewer } from './views.ts'
import { writeGrid } from './worlds.ts'

const readPack = (path: string): ReturnType<typeof filesInPack> => filesInPack(new Uint8Array(readFileSync(path)))

/** The names of the files in a pack, or else the path itself. */
export const namesAt = async (path: string): Promise<string[]> =>
  path.endsWith('.pack') ? [...(await readPack(path)).keys()] : [path]

function countFiles(what: string, source: string, name: string, most?: number): Row {
  buildSite(source, name)
  const { length } = globSync('**', { cwd: join(SITE, name), dot: true })
  const target = most === undefined ? {} : { target: `under ${most.toLocaleString('en')}`, holds: length < most }
  return { what: `Files in the site: ${what}`, figure: length.toLocaleString('en'), ...target }
}

/** Copies a site, so that the copy has each file by itself, and no pack but the start's. */
async function writeUnpacked(name: string, copy: string): Promise<void> {
  rmSync(join(SITE, copy), { recursive: true, force: true })
  cpSync(join(SITE, name), join(SITE, copy), { recursive: true })
  const [files, path] = ['files', 'seamwalk.json'].map((each) => join(SITE, copy, 'world', each))
  for (const pack of readdirSync(files).filter((file) => file.endsWith('.pack'))) {
    for (const [file, bytes] of await readPack(join(files, pack))) writeFileSync(join(files, file), bytes)
  }
  writeFileSync(path, writeManifest({ ...readManifest(readFileSync(path, 'utf8'), path), packs: undefined }))
}

/** What a page fetches of a world, which settles at each of `stands`. */
function walk(name: string, stands: readonly Vec3[]): Promise<{ requests: number; MB: number }> {
  return visitViewer(name, 'memoryMB=256', { stubDraws: true }, async ({ page, site }) => {
    await settle(page)
    for (const stand of stands) {
      await page.evaluate((to) => window.seamwalk?.travel(to), stand)
      await settle(page)
    }
    const sent = site.requests.filter(({ file }) => file.startsWith(`${name}/world/`))
    return { requests: sent.length, MB: sent.reduce((sum, { bytes }) => sum + bytes, 0) / 2 ** 20 }
  })
}

export async function compareWalks(what: string, name: string, stands: readonly Vec3[]): Promise<Row[]> {
  await writeUnpacked(name, `${name}-unpacked`)
  const [packed, single] = [await walk(name, stands), await walk(`${name}-unpacked`, stands)]
  return [
    {
      what: `${what}: data, in packs and file by file`,
      figure: `${packed.MB.toFixed(1)} and ${single.MB.toFixed(1)} MB, ${(packed.MB / single.MB).toFixed(2)} times`,
      target: '1 time or less',
      holds: packed.MB <= single.MB,
    },
    { what: `${what}: requests`, figure: `${packed.requests} and ${single.requests}` },
  ]
}

export async function packs(): Promise<Row[]> {
  await writeGrid(join(OUT, 'grid-15'), 15)
  return [
    countFiles('225 small zones', join(OUT, 'grid-15'), 'grid-site', 1000),
    countFiles('the island, in the viewer', 'zones', 'island-site', 250),
    countFiles('Bistro', inCorpus('worlds/bistro'), 'bistro', 400),
    countFiles('fantasy-game-inn', inCorpus('levels/fantasy-game-inn'), 'inn'),
    ...(await compareWalks('A walk through Bistro', 'bistro', STREET)),
  ]
}
