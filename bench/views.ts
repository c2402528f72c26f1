// Compares the viewer's picture of a world, streamed, with the one that `?stream=off` gives.
import { execFileSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import sharp from 'sharp'
import { difference } from '../e2e/support/pictures.ts'
import type { Vec3 } from '../src/format/space.ts'
import { COUNTERS } from './counters.ts'
import { OUT, SITE, type Visit, type VisitOptions, visit } from './harness.ts'

/** A camera, and where the player stands meanwhile. With none, it is the player's. */
export interface View {
  stand?: Vec3
  from?: Vec3
  to?: Vec3
}

export interface Shot {
  png: Buffer
  draws: number
  triangles: number
}

export const SCREEN = { width: 960, height: 540 }

/** Builds the viewer around a source, as the site `name`. */
export function buildSite(source: string, name: string): void {
  const args = ['bin/seamwalk.js', 'build', source, '--out', join(SITE, name), '--cache', join(OUT, 'cache')]
  execFileSync(process.execPath, args, { stdio: 'pipe' })
}

export function visitViewer<Result>(
  name: string,
  query: string,
  options: VisitOptions,
  measure: (visit: Visit) => Promise<Result>,
): Promise<Result> {
  return visit(
    `${name}/index.html?${query}&quality=low&ui=0`,
    { script: COUNTERS, viewport: SCREEN, isViewer: true, ...options },
    measure,
  )
}

/** Draws one frame for real, as things stand. */
export async function shoot(page: Page): Promise<Shot> {
  const counts = await page.evaluate(`(async () => {
    counters.paints = true
    await new Promise(requestAnimationFrame)
    counters.frozen = true
    return { draws: counters.draws, triangles: counters.triangles }
  })()`)
  const png = await page.screenshot({ timeout: 120_000 })
  await page.evaluate('counters.paints = counters.frozen = false')
  return { png, ...(counts as Omit<Shot, 'png'>) }
}

export async function shootViews(page: Page, views: readonly View[]): Promise<Shot[]> {
  const shots: Shot[] = []
  for (const [i, { stand, from, to }] of views.entries()) {
    if (stand && stand !== views[i - 1]?.stand) await page.evaluate((place) => window.seamwalk?.travel(place), stand)
    if (from && to) await page.evaluate(([position, target]) => window.seamwalk?.look(position, target), [from, to])
    await page.evaluate(() => window.seamwalk?.settled())
    shots.push(await shoot(page))
  }
  return shots
}

/** The share of pixels that differ in each pair. The pairs are written side by side into bench/out/pairs, to look at. */
export async function compare(name: string, streamed: readonly Shot[], reference: readonly Shot[]): Promise<number[]> {
  const folder = join(OUT, 'pairs')
  mkdirSync(folder, { recursive: true })
  const shares: number[] = []
  for (const [i, { png }] of streamed.entries()) {
    writeFileSync(
      join(folder, `${name}-${i}.png`),
      await sharp([png, reference[i].png], { join: { across: 2 } })
        .png()
        .toBuffer(),
    )
    shares.push(await difference(png, reference[i].png))
  }
  return shares
}

export const inCorpus = (path: string): string => join(process.env.SEAMWALK_CORPUS as string, path)

export const trianglesOf = (shots: Shot[]): number => shots.reduce((sum, { triangles }) => sum + triangles, 0)
