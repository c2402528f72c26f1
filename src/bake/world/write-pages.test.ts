import { join } from 'node:path'
import { inflateSync } from 'node:zlib'
import { expect, test, vi } from 'vitest'
import { project } from '../../../fixtures/bake.ts'
import { grow, pointBox } from '../../format/space.ts'
import { readDirectory, readZone, readZones } from '../../streaming/zones/whole-index.ts'
import { createZoneGraph } from '../../streaming/zones/zone-graph.ts'
import { openFileStore } from '../file-store.ts'
import { writeDirectory } from './write-directory.ts'
import { writePages } from './write-pages.ts'

const SIDE = 160
const square = (x, z, half) => grow(pointBox([x, 0, z]), half)

/** The index of a grid of zones of 10 m. `reads` lists the files that are asked for. */
async function indexOfGrid() {
  const store = openFileStore(join((await project()).root, 'files'))
  const zones = Array.from({ length: SIDE ** 2 }, (_, i) => {
    const [x, z] = [i % SIDE, Math.floor(i / SIDE)]
    const bounds = square(x * 10, z * 10, 5)
    return { id: `${x}_${z}`, bounds, triggerBounds: bounds }
  })
  const entries = zones.map(({ id, bounds }) => [id, { zones: [id], bounds }])
  const manifest = {
    pages: writePages(zones, false, () => ({}), store).top,
    directory: writeDirectory(entries, store).slots,
  }
  const reads = []
  async function readJson(file) {
    reads.push(file)
    return JSON.parse(inflateSync(store.get(file)))
  }
  return { manifest, readJson, reads }
}

test('the manifest of 25,600 zones is small, and leads to each in a few reads', async () => {
  const index = await indexOfGrid()
  const { manifest, readJson, reads } = index
  expect(JSON.stringify(manifest).length).toBeLessThan(4000)

  const graph = createZoneGraph(manifest, { readJson, withColliders: true, onFailure: expect.unreachable })
  async function keep(area) {
    expect(graph.covers(area)).toBe(false)
    graph.keep([area])
    await vi.waitFor(() => expect(graph.busy).toBe(false), { interval: 1 })
    expect(graph.covers(area)).toBe(true)
  }
  await keep(square(800, 800, 20))
  expect([...graph.zones.keys()]).toEqual(expect.arrayContaining(['78_78', '82_82', '78_82', '82_78']))
  expect(reads.length).toBeLessThan(16)
  await keep(square(100, 100, 20))
  expect([graph.zones.has('10_10'), graph.zones.has('80_80')]).toEqual([true, false])
  expect(graph.distanceToNearestPage([-105, 0, 100])).toBe(100)

  reads.length = 0
  expect(await readZone(index, '151_7')).toMatchObject({ id: '151_7' })
  expect(await readZone(index, 'none')).toBeUndefined()
  expect(reads.length).toBeLessThan(10)
  expect(await readZones(index)).toHaveLength(SIDE ** 2)
  expect((await readDirectory(index)).entries.size).toBe(SIDE ** 2)
})
