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
