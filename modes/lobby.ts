import { defineMode, lobby } from 'seamwalk/game'

const EARSHOT = 6

/** The built-in lobby, which also says what its pads are for. */
export default defineMode({
  title: 'The Island',
  round(round) {
    const usual = lobby.round?.(round) ?? {}
    return {
      ...usual,
      hint(player) {
        const [x, , z] = player.position
        const near = round.modes.find(({ name }) =>
          round.areas(name).some(({ foot }) => Math.hypot(foot[0] - x, foot[2] - z) < EARSHOT),
        )
        return usual.hint?.(player) ?? (near && `Stand on the pad to play ${near.title}.`)
      },
    }
  },
})
