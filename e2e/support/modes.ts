import { slab } from '../../fixtures/worlds.ts'
import { createModel } from '../../scripts/art/model.ts'

/** Attack wins by reaching the flag. */
export const siege = (more = '') => `import { defineMode } from 'seamwalk/game'
export default defineMode({
  title: 'Siege',
  teams: [
    { name: 'Attack', goal: 'Reach the flag.', sizes: { 1: 1, 2: 1, 3: 2 } },
    { name: 'Defend', goal: 'Keep them out.', sizes: { 1: 0, 2: 1, 3: 1 } },
  ],
  seconds: { intro: 0.5, countdown: 0.5, finished: 1.5 },
  round: (round) => round.area('Flag').onEnter((player: { team: string }) => player.team === 'Attack' && round.end('Attack')),
  ${more}
})`

/** A raised floor, so that a player who was spawned before it was solid would stand lower. */
export function siegeScene(x = 0) {
  const scene = createModel()
  scene.box('Floor', [30, 1, 30], [x, 2.5, 0], '#c00')
  scene.add('Attack-spawn', null, { at: [x - 6, 3, 0] })
  scene.add('Defend-spawn', null, { at: [x + 6, 3, 0] })
  scene.add('Flag-trigger', null, { at: [x, 4, 0] })
  return scene
}

/** A row of four zones with the lobby in the first, and a siege in the last. */
export function siegeProject() {
  const lobby = createModel()
  lobby.box('Sign', [1, 2, 1], [8, 1, 8], '#00c')
  lobby.add('siege-trigger', null, { at: [10, 1, 0], scale: 2 })
  const zones = [0, 1, 2, 3].map((i) => [`z${i}.glb`, slab(i * 80, 0, 80, `#${i + 3}a5`)])
  zones[0][1].add('Spawn', null)
  return {
    ...Object.fromEntries(zones),
    '../modes/lobby.glb': lobby,
    '../modes/siege.ts': siege(),
    '../modes/siege.glb': siegeScene(240),
  }
}
