import { type ComponentType, type ReactNode, Suspense, useLayoutEffect, useState } from 'react'
import { useStore } from 'zustand'
import { useEnclosingWorld } from '../../react/context.ts'
import { createGameClient, type GameClient } from '../client/client.ts'
import { openLocalTransport } from '../client/local-transport.ts'
import type { OpenTransport } from '../client/transport.ts'
import { type AvatarProps, Capsule, RemotePlayer } from './avatar.tsx'

export interface GameProps {
  /** The player's name. It can change during a match. */
  name?: string
  /** Draws other players and bots. Default: a capsule in the team's colour. */
  avatar?: ComponentType<AvatarProps>
}

/** Of the one player of a game with no server. */
export const DEFAULT_NAME = 'You'

const MARKER_BEAM = { radius: 0.35, height: 60 }

/** Draws the other players, and the mode's marker. */
function MatchObjects({ client, avatar = Capsule }: Pick<GameProps, 'avatar'> & { client: GameClient }): ReactNode {
  const players = useStore(client.store, ({ view }) => view?.players)
  const you = useStore(client.store, ({ view }) => view?.you)
  const marker = useStore(client.store, ({ view }) => view?.marker)
  return (
    <>
      {players
        ?.filter(({ id, inPlay }) => inPlay && id !== you)
        .map((player) => (
          <Suspense key={player.id}>
            <RemotePlayer client={client} player={player} avatar={avatar} />
          </Suspense>
        ))}
      {marker && (
        <mesh name="marker" position={[marker[0], marker[1] + MARKER_BEAM.height / 2, marker[2]]}>
          <cylinderGeometry args={[0, MARKER_BEAM.radius, MARKER_BEAM.height, 12, 1, true]} />
          <meshBasicMaterial color="#ffe27a" transparent opacity={0.55} depthWrite={false} fog={false} />
        </mesh>
      )}
    </>
  )
}

interface GameWithTransportProps extends GameProps {
  /** A change of this function leaves the game and joins a new one. */
  openTransport: OpenTransport
}

/** What `<Game>` and `<OnlineGame>` share. */
export function GameWithTransport({ openTransport, name = '', avatar }: GameWithTransportProps): ReactNode {
  const context = useEnclosingWorld('<Game>')
  const [client, setClient] = useState<GameClient | null>(null)
  useLayoutEffect(() => {
    const created = createGameClient(context, openTransport)
    setClient(created)
    return context.world.addPlugin(created.plugin)
  }, [context, openTransport])
  // A new client is rendered, and so named, before the next frame, in which it joins.
  useLayoutEffect(() => client?.setName(name), [client, name])
  return client && <MatchObjects client={client} avatar={avatar} />
}

/** Plays the world's modes in this page, against bots. It goes inside `<World>`, beside `<Player>`. */
export function Game({ name = DEFAULT_NAME, avatar }: GameProps): ReactNode {
  return <GameWithTransport openTransport={openLocalTransport} name={name} avatar={avatar} />
}
