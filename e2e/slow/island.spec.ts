import { writeFileSync } from 'node:fs'
import sharp from 'sharp'
import { test } from '../support/demo.ts'
import { difference } from '../support/pictures.ts'
import { expect } from '../support/test.ts'

test('a tour of every link of the demo has no fall, hold or leak', async ({ play, world }) => {
  await play('ui=0')
  const { links, problems } = await world.tour({ speed: 100 })
  expect(problems).toEqual([])
  const reached = links.filter(({ outcome }) => outcome === 'arrived').flatMap(({ from, to }) => [from, to])
  expect(new Set(reached).size).toBeGreaterThanOrEqual(15)
})

test('the cave’s mouth shows no sky through the mountain, from any distance', async ({ page, play, world }) => {
  await page.setViewportSize({ width: 640, height: 360 })
  const mouth = [122, 26, -42]
  const places = [
    [122, 21, -22],
    [122, 12, 3],
    [122, 12, 48],
    [122, 10, 118],
  ]
  const takes = []
  for (const query of ['ui=0', 'ui=0&stream=off']) {
    await play(query)
    const mouths = []
    for (const place of places) {
      await world.travel(place)
      // From above the trees, and close on the mouth alone.
      const distance = place[2] - mouth[2]
      const png = await world.picture([place[0], 27, place[2]], mouth)
      const { width, height } = page.viewportSize()
      const side = Math.ceil((height * 6) / distance)
      const area = { left: (width - side) >> 1, top: (height - side) >> 1, width: side, height: side }
      writeFileSync(test.info().outputPath(`${distance}-${takes.length}.png`), png)
      mouths.push(await sharp(png).extract(area).toBuffer())
    }
    takes.push(mouths)
  }
  for (const [i, png] of takes[0].entries())
    expect(await difference(png, takes[1][i]), `${places[i]}`).toBeLessThan(0.1)
})
