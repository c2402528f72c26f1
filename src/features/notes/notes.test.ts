import { BoxGeometry, Raycaster } from 'three'
import { expect, onTestFinished, test, vi } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { noteOf } from './note.ts'
import { NoteFinder } from './note-finder.ts'

async function open(model) {
  const page = await openWorld(await bake({ 'a.glb': model }))
  const finder = new NoteFinder(page.world, 25)
  page.world.addPlugin({
    zoneShown: (zone) => finder.add(zone),
    zoneHidden: (zone) => finder.remove(zone),
    lateUpdate: (seconds) => finder.update(page.camera, seconds),
    isSettled: () => finder.isSettled,
  })
  async function seenFrom(from, to) {
    page.camera.position.fromArray(from)
    page.camera.lookAt(...to)
    await page.settled()
    return finder.seen.map(({ title }) => title).sort()
  }
  return { page, seenFrom }
}

test('numbers are text, and a link is http, https or mailto', () => {
  expect(noteOf({ title: 1742, text: 0 })).toEqual({ title: '1742', text: '0', link: null })
  for (const title of [undefined, ' ', {}, true]) expect(noteOf({ title })).toBeNull()
  const linkOf = (link) => noteOf({ title: 'A', link }).link
  for (const link of ['http://a.org/', 'https://a.org/b', 'mailto:ann@a.org']) expect(linkOf(link)).toBe(link)
  for (const link of ['javascript:1', ' JAVA\nSCRIPT:1', 'data:text/html,a', '/a', '//a.org', 5]) {
    expect(linkOf(link)).toBeNull()
  }
})

test('what is drawn hides a note, but not its own body, glass, or the wall that it lies in', async () => {
  const model = ground(0, 0, 100)
  const note = (node) => node.setExtras({ title: node.getName() })
  model.box('Wall-nocol', [12, 4, 0.2], [0, 2, 0])
  note(model.box('Painting', [1, 1, 0.04], [-2, 2, 0.12]))
  note(model.add('On the wall', null, { at: [-1, 2, 0.1] }))
  note(model.add('In the wall', null, { at: [0, 2, 0] }))
  note(model.add('Behind', null, { at: [1, 2, -0.25] }))
  note(model.add('On the floor', null, { at: [1, 0, 2] }))
  const glass = model.material('#fff').setAlphaMode('BLEND').setAlpha(0.2)
  model.add('Glass', model.mesh(new BoxGeometry(8, 4, 0.1), glass), { at: [0, 2, 4] })
  // Its origin is far from it, as after Apply Transforms.
  note(model.add('Ship', model.mesh(new BoxGeometry(6, 6, 40).translate(35, 3, 0), model.material('#888'))))
  const { page, seenFrom } = await open(model)
  expect(await seenFrom([0, 2, 8], [0, 2, 0])).toEqual(['In the wall', 'On the floor', 'On the wall', 'Painting'])
  expect(await seenFrom([0, 2, -8], [0, 2, 0])).toEqual(['Behind', 'In the wall'])
  expect(await seenFrom([35, 2, 40], [35, 2, 0])).toEqual(['Ship'])
  expect(await seenFrom([0, 2, 49], [0, 2, 0])).toEqual([])

  await seenFrom([0, 2, 8], [0, 2, 0])
  page.world.overrideObject({ zone: 'a', name: 'Wall-nocol' }, { visible: false })
  page.world.overrideObject({ zone: 'a', name: 'Painting' }, { visible: false })
  await page.wait(1.5)
  expect(await seenFrom([0, 2, 8], [0, 2, 0])).toEqual(['Behind', 'In the wall', 'On the floor', 'On the wall'])
})

test('of hundreds of notes the nearest are shown, and a still second casts four rays', async () => {
  const model = ground(0, 0, 60)
  const mesh = model.mesh(new BoxGeometry(0.1, 0.1, 0.1), model.material('#888'))
  for (let i = 0; i < 400; i++) {
    model.add(`Pin ${i}`, mesh, { at: [(i % 20) - 9.5, 0.05, -Math.floor(i / 20)], extras: { title: i } })
  }
  const { page, seenFrom } = await open(model)
  const seen = await seenFrom([0, 5, 6], [0, 0, -5])
  expect(seen).toHaveLength(30)
  expect(seen).toContain('10')
  const casts = vi.spyOn(Raycaster.prototype, 'intersectObjects')
  onTestFinished(() => casts.mockRestore())
  await page.wait(1)
  expect(casts.mock.calls.length).toBeLessThanOrEqual(4)
})
