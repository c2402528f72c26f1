import { defineMode, type Player, type Vec3 } from 'seamwalk/game'

export default defineMode({
  title: 'Race',
  teams: 'each',
  goal: 'Run through every gate, over the river to the forest camp.',
  bots: 4,
  seconds: { playing: 120 },
  round(round) {
    const gates = round.areas('Gate')
    for (const [number, gate] of gates.entries()) {
      gate.onEnter((player) => {
        if (round.scoreOf(player) !== number) return
        round.score(player, 1)
        if (number === gates.length - 1) round.end(player)
      })
    }

    // Each gate's `way` property holds the bends of the trail that leads to it.
    const way = gates.flatMap(({ properties }) => properties.way as Vec3[])
    const runners = new Map<Player, { bend: number; lane: number; speed: number }>()
    return {
      marker: (player) => gates[round.scoreOf(player)]?.foot,
      hint: (player) => (round.phase === 'playing' ? `Gate ${round.scoreOf(player) + 1} of ${gates.length}` : null),
      camera({ position: [x, y, z] }) {
        const swing = round.phase === 'finished' ? -7 : round.phase === 'intro' ? 7 : 0
        return swing ? { position: [x + swing, y + 4, z - swing], target: [x, y + 1.5, z] } : null
      },
      steer(bot) {
        const runner = runners.get(bot) ?? { bend: 0, lane: round.random() * 2 - 1, speed: 6.5 + 1.8 * round.random() }
        const [x, y, z] = way[Math.min(runner.bend, way.length - 1)]
        const to: Vec3 = [x + runner.lane, y, z + runner.lane]
        if (Math.hypot(to[0] - bot.position[0], to[2] - bot.position[2]) < 1) runner.bend++
        runners.set(bot, runner)
        return { to, speed: runner.speed }
      },
    }
  },
})
