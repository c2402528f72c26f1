// The time from one frame to the next, with all that the driver does in it.
import { join } from 'node:path'
import { findOtherBrowser, runInOtherBrowser } from '../fixtures/other-browsers.ts'
import { ZONE_SIZE } from './app/layout.ts'
import { bake, inTurns, median, type Row, SITE, visit } from './harness.ts'
import { rowOfKinds } from './row-of-kinds.ts'

interface Walk {
  /** Milliseconds between frames. */
  usual: number
  longest: number
  programs: number
  /** The programs that were first drawn after the world had settled. */
  firstDrawn: number
}

/**
 * Runs before the page's scripts. Each draw is real, and is cut to one triangle, so that the driver builds all that it
 * would and the software renderer fills next to no pixels. Reading a pixel at the end of each frame waits for the driver.
 */
const WALK = `async () => {
  const prototype = WebGL2RenderingContext.prototype
  const drawn = new Set()
  let program = null, context = null, ends = []
  const { useProgram } = prototype
  prototype.useProgram = function (next) { program = next; useProgram.call(this, next) }
  const calls = { drawArrays: [2], drawElements: [1], drawArraysInstanced: [2, 3], drawElementsInstanced: [1, 4] }
  for (const [name, [count, instances]] of Object.entries(calls)) {
    const draw = prototype[name]
    prototype[name] = function (...args) {
      if (args[count] > 0) drawn.add(program)
      args[count] = Math.min(args[count], 3)
      if (instances) args[instances] = Math.min(args[instances], 1)
      context = this
      draw.apply(this, args)
    }
  }
  const request = requestAnimationFrame
  window.requestAnimationFrame = (callback) =>
    request((time) => {
      callback(time)
      if (!context) return
      context.readPixels(0, 0, 1, 1, context.RGBA, context.UNSIGNED_BYTE, new Uint8Array(4))
      context = null
      ends.push(performance.now())
    })
  while (!window.contender) await new Promise(requestAnimationFrame)
  await contender.settled()
  const before = drawn.size
  ends = []
  if ((await contender.walkTo(${3 * ZONE_SIZE}, 10)) === 'blocked') throw new Error('The walk was blocked.')
  const gaps = ends.slice(1).map((end, i) => end - ends[i]).sort((a, b) => a - b)
  return { usual: gaps[gaps.length >> 1], longest: gaps.at(-1), programs: drawn.size, firstDrawn: drawn.size - before }
}`

function walkIn(browser: 'Chromium' | 'WebKitGTK', page: string, query: string): Promise<Walk> {
  if (browser === 'WebKitGTK') return runInOtherBrowser<Walk>(browser, SITE, query, WALK, page)
  const script = `window.walk = (${WALK})()`
  return visit(`${page}?${query}`, { script }, (here) => here.page.evaluate('window.walk'))
}

function summaryOf(walks: Walk[]): { usual: number; longest: number; text: string } {
  const [usual, longest] = (['usual', 'longest'] as const).map((key) => median(walks.map((walk) => walk[key])))
  const [programs, firstDrawn] = (['programs', 'firstDrawn'] as const).map((key) =>
    Math.max(...walks.map((walk) => walk[key])),
  )
  return { usual, longest, text: `${longest.toFixed(0)} ms; ${programs} programs, ${firstDrawn} first drawn in play` }
}

async function compareOn(
  row: string,
  browser: 'Chromium' | 'WebKitGTK',
  world: string,
  folder: string,
  hasTargets: boolean,
): Promise<Row[]> {
  const runs = await inTurns({
    ours: () => walkIn(browser, 'seamwalk.html', `world=${world}`),
    theirs: () => walkIn(browser, 'ordinary.html', `folder=${folder}`),
  })
  const [ours, theirs] = [summaryOf(runs.ours), summaryOf(runs.theirs)]
  const [overUsual, ratio] = [ours.longest / ours.usual, theirs.longest / ours.longest]
  return [
    {
      what: `${row}, ${browser}: Seamwalk`,
      figure: `${ours.text}; ${overUsual.toFixed(2)} times its median frame`,
      ...(hasTargets && { target: '2.5 times or less', holds: overUsual <= 2.5 }),
    },
    {
      what: `${row}, ${browser}: the ordinary way`,
      figure: `${theirs.text}; ${ratio.toFixed(1)} times Seamwalk's`,
      ...(hasTargets && { target: '25 times or more', holds: ratio >= 25 }),
    },
  ]
}

export async function gaps(): Promise<Row[]> {
  for (const [name, model] of Object.entries(await rowOfKinds())) await model.save(join(SITE, 'kinds-source', name))
  bake(join(SITE, 'kinds-source'), join(SITE, 'kinds'))
  const rows = await compareOn('Many kinds', 'Chromium', 'kinds', 'kinds-source', true)
  if (findOtherBrowser('WebKitGTK'))
    rows.push(...(await compareOn('Many kinds', 'WebKitGTK', 'kinds', 'kinds-source', true)))
  return [...rows, ...(await compareOn('Heavy', 'Chromium', 'heavy', 'source', false))]
}
