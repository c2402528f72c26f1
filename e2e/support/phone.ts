import { expect } from '@playwright/test'

export const PHONES = [
  { width: 360, height: 640 },
  { width: 750, height: 340 },
]

/** Runs in the page. Lists what would trouble a player on a phone, in the open sheet or else in the whole HUD. */
function findFaults() {
  for (const animation of document.getAnimations()) animation.finish()
  const sheet = document.querySelector('dialog[open]')
  const root = sheet ?? document.querySelector('.seamwalk-cutscene') ?? document.querySelector('.hud')
  const selector = `button, input, ${sheet ? 'h2, p, td, li, .pin' : '.chip, .speech, .seamwalk-match > *'}`
  const parts = [...root.querySelectorAll(selector)].filter((part) => part.checkVisibility())
  const nameOf = (part) => `"${part.textContent || part.name}"`
  const meet = (a, b) =>
    a.left < b.right - 0.5 && b.left < a.right - 0.5 && a.top < b.bottom - 0.5 && b.top < a.bottom - 0.5
  // The camera looks at the head from 6 m, so the avatar's size follows the screen's height.
  const [middle, unit] = [innerWidth / 2, innerHeight / 100]
  const player = { left: middle - 7 * unit, right: middle + 7 * unit, top: 45 * unit, bottom: 75 * unit }
  const faults = parts.length === 0 ? ['nothing is shown'] : []
  for (const [i, part] of parts.entries()) {
    const box = part.getBoundingClientRect()
    const note = (fault) => faults.push(`${nameOf(part)} ${fault}`)
    const isTarget = part.matches('button, input')
    const touched = document.elementFromPoint(box.left + box.width / 2, box.top + box.height / 2)
    if (box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight) note('leaves the screen')
    if (isTarget && Math.min(box.width, box.height) < 44) note('is under 44 px')
    if (isTarget && !part.contains(touched)) note('cannot be touched')
    if (!isTarget && !sheet && touched?.tagName !== 'CANVAS') note('swallows a drag')
    if (part.matches('button') && part.scrollWidth > part.clientWidth) note('spills out of its button')
    if (Number.parseFloat(getComputedStyle(part).fontSize) < 12) note('is in text under 12 px')
    if (part.matches('.chip, .speech') && meet(box, player)) note('hides the player')
    for (const other of parts.slice(i + 1)) {
      if (!part.contains(other) && meet(box, other.getBoundingClientRect())) note(`overlaps ${nameOf(other)}`)
    }
  }
  // biome-ignore lint/performance/useDomNodeTextContent: only the text that is shown counts
  const [key] = /\b(WASD|Shift|Space|Keyboard|[EHM])\b/.exec(root.innerText) ?? []
  return key ? [...faults, `the key ${key} is named`] : faults
}

/** Checks what the page shows now, upright and on its side. */
export async function expectFitsPhones(page, state) {
  const before = page.viewportSize()
  for (const size of PHONES) {
    await page.setViewportSize(size)
    // The canvas follows a moment later.
    await expect.poll(() => page.locator('canvas').boundingBox()).toMatchObject(size)
    expect.soft(await page.evaluate(findFaults), `${state} at ${size.width} × ${size.height}`).toEqual([])
  }
  await page.setViewportSize(before)
}

/** Stops the page's frames, and so its own game, as soon as the match is in a phase. Returns the cancel. */
export async function pauseAtPhase(page, phase) {
  await page.evaluate(async (name) => {
    while (!document.querySelector(`[data-phase=${name}]`)) await new Promise(requestAnimationFrame)
    window.probe.frozen = true
  }, phase)
  return () => page.evaluate('probe.frozen = false')
}
