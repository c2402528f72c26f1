import { expect, test } from 'vitest'
import { bake, edited, ground, readBaked } from '../../../fixtures/bake.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { tracksOf } from '../extensions/pointers.ts'
import { convertLightUnits } from './light-units.ts'

const BLENDER = 'Khronos glTF Blender I/O v4.2.57'
const OLD_BLENDER = 'Khronos glTF Blender I/O v3.3.27'
const unitless = (watts) => Math.fround(watts) / (4 * Math.PI)
const standard = (watts) => unitless(watts) * 683
const near = (values) => values.map((value) => expect.closeTo(value, 2))

function withLights(lights, model = createModel()) {
  for (const [type, intensity] of lights) {
    model.light(type, [0, 3, 0], 'white', intensity).getExtension('KHR_lights_punctual').setType(type)
  }
  return model
}

const litNodesOf = (document) =>
  document
    .getRoot()
    .listNodes()
    .filter((node) => node.getExtension('KHR_lights_punctual'))
const intensitiesOf = (document) =>
  litNodesOf(document).map((node) => node.getExtension('KHR_lights_punctual').getIntensity())

function converted(generator, lights) {
  const { document } = withLights(Object.entries(lights))
  convertLightUnits([{ document, generator }])
  return intensitiesOf(document)
}

test.each([
  ['the start-up lamp', BLENDER, { point: 54351.41306588226 }, [79.577]],
  ['a bulb', BLENDER, { point: standard(10) }, [unitless(10)]],
  ['a spot whose power was dragged', BLENDER, { spot: 39904.80813644015 }, [58.426]],
  ['a sun', BLENDER, { directional: 683 }, [1]],
  ['a candle under a sun', BLENDER, { directional: 2049, point: standard(1) }, [3, unitless(1)]],
  ['a lamp with an exposure', BLENDER, { point: standard(100) * Math.SQRT2 }, [unitless(100) * Math.SQRT2]],
  ['a lamp after glTF-Transform', 'glTF-Transform v4.5.1', { point: standard(734.2) }, [58.426]],
  ['a lamp after gltfpack', 'gltfpack 0.22', { point: Math.fround(standard(125)) }, [unitless(125)]],
  ['the Raw mode', BLENDER, { spot: 734.2000122070312, directional: 3 }, [58.426, 3]],
  ['Blender before 3.4', OLD_BLENDER, { point: 1000, directional: 2 }, [79.577, 2]],
  ['real daylight', 'Unreal Engine 5.4', { directional: 100_000, point: 60 }, [3, 60]],
])('%s is converted', (_, generator, lights, expected) => expect(converted(generator, lights)).toEqual(near(expected)))

test.each([
  ['the Unitless mode', BLENDER, { point: unitless(1000), directional: 5 }],
  ['a Unitless floodlight', BLENDER, { spot: unitless(123_456.7) }],
  ['a Unitless floodlight after glTF-Transform', 'glTF-Transform v4.5.1', { spot: unitless(50_000) }],
  ['lights that were dimmed for three', BLENDER, { point: standard(2), directional: 683 * Math.fround(0.005) }],
  ['lights that were dimmed before 3.4', OLD_BLENDER, { point: 20 }],
  ["three's own exporter", 'THREE.GLTFExporter r170', { spot: 5000, point: 800, directional: 10 }],
  ['a lamp that is off', BLENDER, { point: 0 }],
])('%s is left alone', (_, generator, lights) => expect(converted(generator, lights)).toEqual(Object.values(lights)))

const exportedBy = (generator, model, edit = () => {}) =>
  edited(model, (json) => {
    json.asset.generator = generator
    edit(json)
  })

test('a prefab is converted once, by its own mode, and together with a zone of the same mode', async () => {
  const zone = withLights([['point', standard(1000)]], ground())
  for (const name of ['candle', 'candle', 'torch']) zone.add(`${name}-prefab`, null)
  const world = await bake({
    'a.gltf': await exportedBy(BLENDER, zone),
    'prefabs/candle.gltf': await exportedBy(BLENDER, withLights([['point', standard(1)]], ground(0, 0, 1))),
    'prefabs/torch.gltf': await exportedBy(BLENDER, withLights([['point', unitless(300)]], ground(0, 0, 1))),
  })
  const intensities = intensitiesOf(await readBaked(world, world.zones[0].closeup))
  expect(intensities.sort((a, b) => a - b)).toEqual(near([1, 1, 300, 1000].map(unitless)))
})

test.each([
  ['candela', 'point', standard(100), [standard(100), standard(50)], [100, 50].map(unitless)],
  ['candela, from off', 'point', 0, [0, standard(100)], [0, 100].map(unitless)],
  ['lux', 'directional', 683, [683, 2049], [1, 3]],
  ["Blender's Standard keys", 'spot', standard(73.21), [73.21 * 683, 5 * 683], [73.21, 5].map(unitless)],
  ["Blender's Standard keys, from off", 'point', 0, [0, 100 * 683], [0, 100].map(unitless)],
  ["Blender's Unitless keys", 'point', unitless(1000), [1000, 500], [1000, 500].map(unitless)],
  ["Blender's keys for a sun", 'directional', 683, [1, 3], [1, 3]],
])('an intensity that is animated in %s is converted with its light', async (_, type, atRest, keys, expected) => {
  const model = withLights([[type, atRest]], ground())
  const { document } = model
  const [buffer] = document.getRoot().listBuffers()
  const accessorOf = (values) => document.createAccessor().setBuffer(buffer).setArray(Float32Array.from(values))
  const sampler = document
    .createAnimationSampler()
    .setInput(accessorOf([0, 1]))
    .setOutput(accessorOf(keys))
  document.createAnimation().addSampler(sampler).addChannel(document.createAnimationChannel().setSampler(sampler))
  const gltf = await exportedBy(BLENDER, model, ({ animations, nodes, scenes }) => {
    const pointer = '/extensions/KHR_lights_punctual/lights/0/intensity'
    animations[0].channels[0].target = { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } }
    // A second node with the same light.
    scenes[0].nodes.push(nodes.push({ ...nodes[1] }) - 1)
  })
  const world = await bake({ 'a.gltf': gltf })
  const baked = await readBaked(world, world.zones[0].closeup)
  expect(litNodesOf(baked).map((node) => tracksOf(node)[0].values)).toEqual([near(expected), near(expected)])
  expect(intensitiesOf(baked)).toEqual(near([expected[0], expected[0]]))
})
