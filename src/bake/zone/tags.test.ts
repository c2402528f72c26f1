import { expect, test } from 'vitest'
import { parseTags } from './tags.ts'

const said = (name, property) => {
  const { collision, role, chunk, keep } = parseTags(name, property)
  return [collision, role, chunk, keep].filter(Boolean).join(' ')
}

test.each([
  ['Wall-col', 'col'],
  ['Wall-NoCol.001', 'nocol'],
  ['Wall_colonly', 'colonly'],
  ['Lift_Collider.002', 'colonly'],
  ['Wall$convcol', 'convcol'],
  ['Guide_noimp.012', 'noimp'],
  ['Yard-Trigger ', 'trigger'],
  ['Spawn', 'spawn'],
  ['spawn.003', 'spawn'],
  ['Tower-CL-nocol', 'nocol cl'],
  ['Дверь-keep', 'keep'],
  ['Crate|Guard-colonly|Dupli|2', 'colonly'],
  ['Crate|Guard-colonly|Dupli|', 'colonly'],
  ['Ghost-keep.001|Part-nocol.001|Dupli|3.1.002', 'nocol'],
  ['Crate|Guard-colonly_L_old_kit.blend|Dupli|2', 'colonly'],
  ['Yard|Spawn|Dupli|4', 'spawn'],
  ['WallFBXASC045nocolFBXASC046001', 'nocol'],
  ['Wall-col (12)', 'col'],
  ['Wall-nocol (1)(Clone)', 'nocol'],
  ['Wall-col.1', 'col'],
  ['Wall-col#2', 'col'],
  ['Wall-col_001', 'col'],
  ['Wall-col001', 'col'],
  ['Wall_colonly2', 'colonly'],
  ['Wall_collider_01', 'colonly'],
  ['Tower-CL-nocol_3', 'nocol cl'],
  ['red-spawn_2', 'spawn'],
  ['Spawn_001', 'spawn'],
])('%s is tagged %s', (name, tags) => expect(said(name)).toBe(tags))

test.each([
  'Wheel_BL',
  'Gun_Trigger',
  'Enemy_Spawn',
  'Protocol',
  'col',
  'Stone-column',
  'Respawn',
  'Castle_Keep',
  'A-col-B',
  'Row2-Col3',
  'Grid_col_001',
  'Enemy_Spawn_001',
  'Block-BL2',
  'Crate-nocol|Body|Dupli|2',
  'Walls-nocol|Body',
  '',
])('"%s" is an ordinary name', (name) => expect(said(name)).toBe(''))

test('the custom property wins over the name', () => {
  expect(said('Wall-col', 'NoCol')).toBe('nocol')
  expect(said('Guide-noimp', 'col, keep')).toBe('col keep')
  expect(parseTags('Wall-col', 'nocoll')).toMatchObject({ collision: 'col', unknown: ['nocoll'] })
})

test('a hull names the object that it is for, with or without a number', () => {
  expect(parseTags('UCX_Old_Wall_01.002').collisionFor).toEqual([
    'Old_Wall.002',
    'Old_Wall',
    'Old_Wall_01.002',
    'Old_Wall_01',
  ])
})

test('paths, prefabs and levels keep their names through what exporters add', () => {
  expect(parseTags('Street|lamp-prefab|Dupli|7').link).toEqual({ kind: 'prefab', name: 'lamp' })
  expect(parseTags('cave-exit_001').link).toEqual({ kind: 'exit', name: 'cave' })
  expect(parseTags('Tree_LOD1 (2)')).toMatchObject({ base: 'Tree_LOD1', copy: ' (2)' })
  expect(parseTags('Tree_LOD1_002')).toMatchObject({ base: 'Tree_LOD1', copy: '_002' })
  expect(parseTags('Wall_001')).toMatchObject({ base: 'Wall_001', copy: '' })
})

test.each([
  ['Crate|UCX_Body_01|Dupli|2', 'Crate|Body|Dupli|', 'Crate.001|Body|Dupli|'],
  ['UCX_Body_01 (1)', 'Body (1)', 'Body (2)'],
  ['kit:UCX_Body_01', 'kit:Body', 'other:Body'],
])('%s is the hull of %s, and not of %s', (hull, ...names) => {
  const isMeant = ({ base, copy }) => parseTags(hull).collisionFor.includes(base + copy)
  expect(names.map((name) => isMeant(parseTags(name)))).toEqual([true, false])
})
