import { expect, test } from 'vitest'
import save from '../../../fixtures/island-save.json' with { type: 'json' }
import { StoredZoneValues } from '../../streaming/state/zone-values.ts'
import { beaconPlugin } from './beacon.ts'

test.each([
  [['beacon'], [[], ['beacon'], ['beacon'], []]],
  [[], []],
])(
  'in a world with layers %j, the beacon follows the shells, a new opening and a new beginning',
  (layers, expected) => {
    const state = new StoredZoneValues(() => 'island')
    const asked = []
    const world = { state, info: () => ({ layers }), setLayers: async (names) => asked.push(names) }
    const { worldOpened } = beaconPlugin.setup({ world })
    worldOpened()
    for (const { zone, key, value } of save.entries) state.set(zone, key, value)
    worldOpened()
    state.clear()
    expect(asked).toEqual(expected)
  },
)
