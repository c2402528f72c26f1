import { defineMode, type Player, type Vec3 } from 'seamwalk/game'

const GOAL = 'Stand on the hill under the light. The first team to 15 wins the round.'
const WINNING_SCORE = 15
const SECONDS_A_HILL = 7

export default defineMode({
  title: 'King of the Hill',
  teams: [
    { name: 'Red', colour: '#e8603c', goal: GOAL, sizes: { 2: 1, 3: 2, 4: 2, 5: 3, 6: 3, 7: 4, 8: 4 } },
    { name: 'Blue', colour: '#3c8ce8', goal: GOAL, sizes: { 2: 1, 3: 1, 4: 2, 5: 2, 6: 3, 7: 3, 8: 4 } },
  ],
  rounds: 3,
  bots: 4,
  seconds: { playing: 40 },
  round(round) {
    const hills = round.areas('Hill')
    let hill = hills[0]
    let plans = new Map<Player, { to: Vec3; speed: number }>()

    function moveOn(): void {
      hill = hills.filter((each) => each !== hill)[Math.floor(round.random() * (hills.length - 1))]
      plans = new Map()
      round.timer(SECONDS_A_HILL, moveOn)
    }
    round.timer(SECONDS_A_HILL, moveOn)

    return {
      update(seconds) {
        for (const player of hill.players()) {
          // A smaller team scores as fast as a larger one.
          round.score(player, seconds / round.players.filter(({ team }) => team === player.team).length)
          if (round.scoreOf(player) >= WINNING_SCORE) round.end()
        }
      },
      camera() {
        const [x, y, z] = hills[0].foot
        return round.phase === 'intro' ? { position: [x, y + 15, z + 32], target: [x, y, z + 6] } : null
      },
      marker: () => hill.foot,
      hint: (player) => (round.phase === 'playing' && hill.players().includes(player) ? 'You are on the hill!' : null),
      steer(bot) {
        const [[x, y, z], angle] = [hill.foot, round.random() * 2 * Math.PI]
        const to: Vec3 = [x + 1.3 * Math.sin(angle), y, z + 1.3 * Math.cos(angle)]
        if (!plans.has(bot)) plans.set(bot, { to, speed: 3 + 4 * round.random() })
        return plans.get(bot)
      },
    }
  },
})
