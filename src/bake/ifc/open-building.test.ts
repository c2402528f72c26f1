import { BoxGeometry, SphereGeometry } from 'three'
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js'
import { expect, test } from 'vitest'
import { bake, collidersOf, ground, surfaceOf } from '../../../fixtures/bake.ts'
import { openWorld } from '../../../fixtures/headless.ts'
import { createModel } from '../../../scripts/art/model.ts'
import { annotate } from '../zone/annotate.ts'
import { applyRules } from '../zone/rules.ts'
import { rootsOf } from '../zone/source-node.ts'
import { openBuilding } from './open-building.ts'

/** What has become of each node's mesh. */
function fatesOf({ document }, nodes, { generator = '', rules = [] } = {}) {
  applyRules(document, rules)
  openBuilding(document, generator)
  const annotations = annotate(rootsOf(document), new Set()).nodes
  const fateOf = (node) => {
    if (!node.getMesh()) return 'gone'
    return annotations.get(node).collision === 'nocol' ? 'passable' : 'solid'
  }
  return nodes.map(fateOf)
}

const cube = (model, name, placement) =>
  model.add(name, model.mesh(new BoxGeometry(), model.material('red')), placement)
const materialOf = (node) => node.getMesh().listPrimitives()[0].getMaterial()

test.each([
  ['IfcDoor/Single Flush 0915x2134', 'passable'],
  ['IFCDOORSTANDARDCASE_412', 'passable'],
  ['IfcBuildingStorey/Level 1/IfcDoor/Front.003', 'passable'],
  ['Haustür (IfcDoor)', 'passable'],
  ['IfcSpace/Hall', 'gone'],
  ['IfcSpaceKitchen', 'gone'],
  ['IfcOpeningElement/Opening', 'gone'],
  ['IfcSpatialZone/Flat 2', 'gone'],
  ['IfcVirtualElement/Boundary', 'gone'],
  ['IfcSpaceHeater/Radiator', 'solid'],
  ['IfcWindow/Bay', 'solid'],
  ['IfcWall/Beside IfcDoor', 'solid'],
  ['Door', 'solid'],
  ['IfcDoor/Vault-col', 'solid'],
  ['IfcSpace/Hall-nocol', 'passable'],
  ['IfcSpace/Hall-keep', 'passable'],
])('"%s" is %s', (name, fate) => {
  const model = createModel()
  expect(fatesOf(model, [cube(model, name)])).toEqual([fate])
})

test.each([
  ['its mesh', (node) => node.getMesh().setName('IfcDoorType/Flush')],
  ['its material', (node) => materialOf(node).setName('IfcDoor')],
  ['its parent', (node, model) => model.add('IfcDoor/Front', null).addChild(node)],
  ['a property', (node) => node.setExtras({ ifc_class: 'IfcDoor' })],
  ["a property, without 'Ifc'", (node) => node.setExtras({ IfcType: 'Door' })],
  ["web-ifc's number", (node) => node.getMesh().setExtras({ type: 395920057 })],
])("a door's class is read from %s", (_, mark) => {
  const model = createModel()
  const node = cube(model, 'Part')
  mark(node, model)
  expect(fatesOf(model, [node])).toEqual(['passable'])
})

test('what is in a room stays solid', () => {
  const model = createModel()
  const room = cube(model, 'IfcSpace/Hall')
  const group = model.add('IfcSpace/Attic', null)
  const inside = [
    cube(model, 'Desk', { parent: room }),
    cube(model, 'IfcFurniture/Bed', { parent: group }),
    cube(model, 'Mesh_7', { parent: group }),
    cube(model, 'Shelf', { extras: { container: 'IfcSpace' } }),
  ]
  expect(fatesOf(model, [room, ...inside])).toEqual(['gone', 'solid', 'solid', 'gone', 'solid'])
})

test("a rule, a parent's tag and a trigger win over the class", () => {
  const model = createModel()
  const nodes = [
    cube(model, 'IfcDoor/Locked'),
    cube(model, 'IfcDoor/Back', { parent: model.add('Annex-col', null) }),
    cube(model, 'IfcSpace/Hall-trigger'),
  ]
  expect(fatesOf(model, nodes, { rules: [{ name: '*Locked', tags: 'col' }] })).toEqual(['solid', 'solid', 'solid'])
})

test('in a mesh that joins many elements, only the faces of doors and rooms change', async () => {
  const model = createModel()
  const mesh = model.document.createMesh()
  for (const [i, name] of ['IfcWall', 'Brick', 'IfcDoor', 'IfcSpace'].entries()) {
    const part = model.mesh(new BoxGeometry().translate(i * 2, 0, 0), model.material('red').setName(name))
    mesh.addPrimitive(part.listPrimitives()[0])
  }
  model.add('Building', mesh)
  const world = await bake({ 'a.glb': model })
  expect([await surfaceOf(world), await surfaceOf(world, collidersOf)]).toEqual([
    expect.closeTo(18),
    expect.closeTo(12),
  ])
})

/** A box between two corners. */
const block = ([x, y, z], [toX, toY, toZ]) =>
  new BoxGeometry(toX - x, toY - y, toZ - z).translate((x + toX) / 2, (y + toY) / 2, (z + toZ) / 2)

/** A storey as IfcConvert writes it by default, with no class anywhere. Its wall has holes for a door and a window. */
function storey(model, placement, nameOf = (i) => `product-0ff34562-b999-4b8c-bd4a-9c4ce20930d${i}-body`) {
  const parent = model.add('Storey', null, placement)
  const styled = model.material('white').setName('IfcSurfaceStyleShading-19')
  const clear = styled.clone().setAlphaMode('BLEND').setAlpha(0.3)
  const unstyled = styled.clone().setName('DefaultMaterial')
  const wallPart = (x, toX, y, toY) => block([x, y, 0], [toX, toY, 0.3])
  const piers = [wallPart(-4, -0.5, 0, 3), wallPart(0.5, 2, 0, 3), wallPart(3, 4, 0, 3)]
  const shapes = {
    wall: [
      mergeGeometries([...piers, wallPart(-0.5, 0.5, 2.1, 3), wallPart(2, 3, 0, 0.9), wallPart(2, 3, 2.8, 3)]),
      styled,
    ],
    door: [block([-0.55, 0, 0.1], [0.55, 2.15, 0.2]), styled],
    opening: [block([2, 0.9, -0.1], [3, 2.8, 0.4]), unstyled],
    room: [block([-4, 0, -6], [4, 3, 0]), clear],
    window: [block([2, 0.9, 0.1], [3, 2.8, 0.12]), clear],
    wardrobe: [block([-3, 0, -0.39], [-2, 2, 0.01]), unstyled],
    glassPartition: [block([-3, 0, -3], [-2, 2.1, -2.98]), clear],
    tree: [new SphereGeometry(2).translate(9, 3, 9), clear],
  }
  const nodes = Object.values(shapes).map((shape, i) => model.add(nameOf(i), model.mesh(...shape), { parent }))
  return { names: Object.keys(shapes), nodes }
}

const OPENED = { door: 'passable', opening: 'gone', room: 'gone' }

test.each([
  ["IfcConvert's names", {}, undefined, '', OPENED],
  [
    'GUIDs, turned and far away',
    { at: [652_000, 210, -5_411_000], turn: 0.7 },
    (i) => `3wE4r2BNTBLAoXmDdfE7B${i}`,
    '',
    OPENED,
  ],
  ['any names, from IfcConvert', {}, (i) => `Bauteil ${i}`, 'IfcOpenShell IfcConvert 0.8.0', OPENED],
  ['any names, and not from IFC', {}, (i) => `Bauteil ${i}`, 'Khronos glTF Blender I/O v4.2.57', {}],
])(
  'with %s, elements with no class are judged by shape only if they are from IFC',
  (_, placement, nameOf, generator, opened) => {
    const model = createModel()
    const { names, nodes } = storey(model, placement, nameOf)
    expect(fatesOf(model, nodes, { generator })).toEqual(names.map((name) => opened[name] ?? 'solid'))
  },
)

test('a player walks through a shut door into a room, and not through its wall', async () => {
  const model = ground()
  storey(model, {})
  model.add('Spawn', null, { at: [0, 0, 3] })
  const page = await openWorld(await bake({ 'a.glb': model }), { with: 'player' })
  await page.settled()
  const results = []
  for (const to of [
    [0, 0, -2],
    [1.2, 0, -2],
    [1.2, 0, 3],
  ])
    results.push(await page.walkTo(to, 6))
  expect(results).toEqual(['arrived', 'arrived', 'blocked'])
})
