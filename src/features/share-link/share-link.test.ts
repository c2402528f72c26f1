import { expect, test, vi } from 'vitest'
import { bake, ground } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { readPoseLink } from './link.ts'
import { shareLink } from './share-link.ts'

const near = (...values) => values.map((value) => expect.closeTo(value, 1))

async function open(query, options) {
  const model = ground(0, 0, 60)
  model.add('Spawn', null, { at: [1, 0, 1] })
  const baked = await bake({ 'a.glb': model })
  const url = new URL(`http://page/${query}`)
  const replaceState = vi.fn((_, __, href) => Object.assign(url, { href }))
  vi.stubGlobal('location', url)
  vi.stubGlobal('history', { replaceState })
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
  warn.mockClear()
  const page = await openWorld(baked, { with: 'player', plugins: [shareLink({ button: false })], ...options })
  await page.settled()
  return { page, url, replaceState, warnings: () => warn.mock.calls.filter(([text]) => text.includes('link')).join() }
}

test.each(['at=1,2', 'at=1,,3', 'at=1,2,x', 'at=1e99,0,0', 'at=0x1,0,0', 'yaw=', 'yaw=NaN', 'pitch=1,2'])(
  '?%s is ignored, and named',
  (query) => expect(readPoseLink(query)).toEqual({ problems: [expect.stringContaining(`"${query.split('=')[0]}"`)] }),
)

test.each([
  ['?at=10,0,-5&yaw=90&pitch=-10', {}, [10, 0, -5], 90, /^$/],
  ['?at=10,0,-5&yaw=90', { start: 'a' }, [10, 0, -5], 90, /^$/],
  ['?at=here&yaw=-45', {}, [1, 0, 1], -45, /"at" was ignored/],
  ['?at=90000,0,0', {}, [1, 0, 1], 0, /no ground/],
])('%s with %j starts at %j', async (query, options, position, yaw, warning) => {
  const { page, warnings } = await open(query, options)
  expect(page.world.pose()).toMatchObject({ position: near(...position), yaw: expect.closeTo((yaw * Math.PI) / 180) })
  expect(warnings()).toMatch(warning)
  expect(page.handle.snapshot().player.falls).toBe(0)
})

test('the address follows a walk in few changes, keeps all else, and names no place during a match', async () => {
  const { page, url, replaceState } = await open('?name=A%20B&zone=a#top')
  await page.wait(2)
  expect(replaceState).not.toHaveBeenCalled()
  await page.walkTo([21, 0, 1], 4)
  await page.wait(1)
  expect(url.href).toMatch(/^http:\/\/page\/\?name=A%20B&zone=a&at=2[01][.\d]*,0,1&yaw=0&pitch=-14.3#top$/)
  expect(replaceState.mock.calls.length).toBeLessThanOrEqual(4)
  page.context.setGame({ snapshot: () => ({ phase: 'playing' }) })
  await page.wait(1)
  expect(url.href).toBe('http://page/?name=A%20B&zone=a#top')
})
