import { readFileSync } from 'node:fs'
import { globSync } from 'tinyglobby'
import { stripTags } from '../src/bake/audio/strip-tags.ts'
import { expect, test } from './support/test.ts'

/** The samples of a file, and its duration once an element has played it and begun again. Null if it cannot be decoded. */
async function listen(bytes) {
  const file = new Blob([Uint8Array.from(bytes)])
  const decoded = await new OfflineAudioContext(1, 1, 48_000)
    .decodeAudioData(await file.arrayBuffer())
    .catch(() => null)
  if (!decoded) return null
  const element = Object.assign(new Audio(URL.createObjectURL(file)), { loop: true })
  await element.play()
  await new Promise((done, fail) => Object.assign(element, { onseeked: done, onerror: fail }))
  element.pause()
  return { samples: [...decoded.getChannelData(0)].join(), duration: element.duration }
}

test('music has the same samples without its tags, and loops', async ({ page }) => {
  await page.mouse.click(5, 5)
  const pairs = globSync('fixtures/music/*', { ignore: ['**/make.sh'] }).map(async (path) => {
    const file = readFileSync(path)
    const [before, after] = await Promise.all(
      [file, stripTags(file, path)].map((each) => page.evaluate(listen, [...each])),
    )
    // Some builds of Chromium have no AAC.
    if (!/\.(aac|m4a)$/.test(path)) expect(before, path).not.toBe(null)
    expect(after?.samples === before?.samples, path).toBe(true)
    // A bare AAC stream has no duration, which is guessed from the file's size.
    if (!path.endsWith('.aac')) expect(after?.duration, path).toBe(before?.duration)
  })
  await Promise.all(pairs)
})
