import { type ComponentType, type ReactNode, Suspense, useLayoutEffect, useMemo, useState } from 'react'
import { useStore } from 'zustand'
import { useMounted } from '../../react/context.ts'
import { createGameClient, type GameClient } from '../client/client.ts'
import { localTransport, type OpenTransport } from '../client/transport.ts'
import { type AvatarProps, Capsule, RemotePlayer } from './avatar.tsx'
import { latestGame } from './use-game.ts'

export interface GameProps {
  /** The player's name. */
  name?: string
  /** Draws other players and bots. Default: a capsule in the team's colour. */
  avatar?: ComponentType<AvatarProps>
}

const BEAM = { radius: 0.35, height: 60 }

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
        <mesh name="marker" position={[marker[0], marker[1] + BEAM.height / 2, marker[2]]}>
          <cylinderGeometry args={[0, BEAM.radius, BEAM.height, 12, 1, true]} />
          <meshBasicMaterial color="#ffe27a" transparent opacity={0.55} depthWrite={false} fog={false} />
        </mesh>
      )}
    </>
  )
}

/** A game over any transport. A new `transport` is a new game. */
export function GameWithTransport({
  transport,
  avatar,
}: Pick<GameProps, 'avatar'> & { transport: OpenTransport }): ReactNode {
  const { world } = useMounted('<Game>')
  const [client, setClient] = useState<GameClient | null>(null)
  useLayoutEffect(() => {
    const own = createGameClient(world, transport)
    setClient(own)
    latestGame.setState({ client: own })
    return () => {
      if (latestGame.getState().client === own) latestGame.setState({ client: null })
      own.dispose()
    }
  }, [world, transport])
  return client && <MatchObjects client={client} avatar={avatar} />
}

/** Plays the world's modes in this page, against bots. It goes inside `<World>`, beside `<Player>`. */
export function Game({ name = 'You', avatar }: GameProps): ReactNode {
  const transport = useMemo(() => localTransport(name), [name])
  return <GameWithTransport transport={transport} avatar={avatar} />
}
