import { type ComponentType, type ReactNode, Suspense, useCallback, useLayoutEffect, useMemo } from 'react'
import { Group } from 'three'
import { useEnclosingWorld } from '../../react/context.ts'
import { stayInPlace } from '../../react/pointer-events.tsx'
import { useWatched, type Watch } from '../../react/use-watched.ts'
import { DEFAULT_NAME, type GamePlugin, game } from '../game.ts'
import type { PlayerView } from '../rules/view.ts'
import { useGame } from './use-game.ts'

/** The props of a component that draws another player. Its origin is at the feet, and it faces +Z. */
export interface AvatarProps {
  player: PlayerView
}

export interface GameProps {
  /** The player's name. It can change during a match. */
  name?: string
  /** Draws other players and bots. Default: a capsule in the team's colour. */
  avatar?: ComponentType<AvatarProps>
}

interface PlayGameProps extends GameProps {
  plugin: GamePlugin
}

/** Gives the game an empty group for each avatar, and renders the app's component into it. */
function Avatars({ plugin, avatar: Avatar }: Required<Omit<PlayGameProps, 'name'>>): ReactNode {
  const watch = useCallback<Watch<{ first: PlayerView; object: Group }>>(
    (add) => {
      plugin.setAvatar((first) => {
        const object = new Group()
        return { object, dispose: add({ first, object }) }
      })
      return () => plugin.setAvatar(undefined)
    },
    [plugin],
  )
  const groups = useWatched(watch)
  const players = useGame().match?.players
  return useMemo(
    () =>
      groups.map(({ first, object }) => (
        <primitive key={object.id} object={object} attach={stayInPlace}>
          <Suspense>
            <Avatar player={players?.find(({ id }) => id === first.id) ?? first} />
          </Suspense>
        </primitive>
      )),
    [groups, players, Avatar],
  )
}

/** What `<Game>` and `<OnlineGame>` share. Another `plugin` leaves the game and joins a new one. */
export function PlayGame({ plugin, name = '', avatar }: PlayGameProps): ReactNode {
  const { world } = useEnclosingWorld('<Game>')
  useLayoutEffect(() => plugin.setName(name), [plugin, name])
  useLayoutEffect(() => world.addPlugin(plugin), [world, plugin])
  return avatar && <Avatars plugin={plugin} avatar={avatar} />
}

/** Plays the world's modes in this page, against bots. It goes inside `<World>`, beside `<Player>`. */
export function Game({ name = DEFAULT_NAME, avatar }: GameProps): ReactNode {
  const plugin = useMemo(() => game(), [])
  return <PlayGame plugin={plugin} name={name} avatar={avatar} />
}
