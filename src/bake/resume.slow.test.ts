import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ground, project } from '../../fixtures/bake.ts'

/** Bakes in a process that is killed once a third of `stage` is done. Returns the last progress of each stage. */
function bakeUntil(stage, options) {
  const code = `
    import { writeSync } from 'node:fs'
    import { bakeWorld } from './src/bake/bake-world.ts'
    // As if each step took a second, which is as much as a kill may lose.
    let now = Date.now()
    Date.now = () => (now += 1000)
    function onProgress(stage, done, total) {
      writeSync(1, JSON.stringify([stage, { done, total }]) + '\\n')
      if (stage === '${stage}' && done >= total / 3) process.kill(process.pid, 'SIGKILL')
    }
    await bakeWorld({ ...${JSON.stringify(options)}, onProgress })`
  const args = ['--import', 'tsx', '--input-type=module', '-e', code]
  const { signal, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' })
  expect(signal, stderr).toBe('SIGKILL')
  return Object.fromEntries(JSON.parse(`[${stdout.trim().replaceAll('\n', ',')}]`))
}

test('a bake that is killed goes on where it was, in every stage, and ends as one that was not', async () => {
  const tower = (x) => {
    const model = ground(x, 0, 6)
    model.box('Tower', [4, 60, 4], [x, 30, 0])
    return model
  }
  const towers = Object.fromEntries(Array.from({ length: 26 }, (_, i) => [`${i}.glb`, tower(i * 100 + 20)]))
  const { root, source, bake } = await project({ ...towers, 'world.json': { start: '0' } })
  const totals = new Map()
  const whole = await bake({ cache: join(root, 'other'), onProgress: (stage, _, total) => totals.set(stage, total) })
  const stages = [...totals.keys()].slice(1)
  expect(stages.toSorted()).toEqual(['baking', 'groups', 'navmesh', 'skybox'])

  let left = { reading: totals.get('reading'), baking: totals.get('baking') }
  for (const stage of stages) {
    const progress = bakeUntil(stage, { source, cache: join(root, 'cache'), threads: 1 })
    const begun = Object.fromEntries(Object.entries(progress).map(([name, { total }]) => [name, total]))
    expect(begun).toEqual({ ...left, [stage]: totals.get(stage) })
    const { done, total } = progress[stage]
    expect(done).toBeLessThan(total)
    left = { [stage]: total - done }
  }
  const last = {}
  const resumed = await bake({ onProgress: (stage, _, total) => Object.assign(last, { [stage]: total }) })
  expect([last, resumed.manifest]).toEqual([left, whole.manifest])
})
