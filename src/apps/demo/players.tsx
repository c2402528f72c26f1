import { lazy, type ReactNode, Suspense } from 'react'
import { type AvatarProps, Game, useGame } from 'seamwalk/game/react'
import { Player } from 'seamwalk/react'
import { useVehicle } from './rides/rides.tsx'
import { Hero } from './scenery/hero.tsx'
import type { Session } from './session.ts'

const OnlineGame = lazy(async () => ({ default: (await import('seamwalk/net')).OnlineGame }))

const Avatar = ({ player }: AvatarProps): ReactNode => <Hero colour={player.colour} />
const OwnAvatar = (): ReactNode => <Hero colour={useGame().self?.colour} vehicle={useVehicle()} />

interface PlayersProps extends Session {
  /** Each is a new try. */
  joins: number
  controls: boolean
}

/** The player, and the game that brings bots or friends. */
export const Players = ({ server, room, name, joins, controls }: PlayersProps): ReactNode => (
  <>
    <Player runSpeed={9} cameraDistance={6} controls={controls}>
      <OwnAvatar />
    </Player>
    <Suspense key={joins}>
      {server ? (
        <OnlineGame server={server} room={room || undefined} name={name || undefined} avatar={Avatar} />
      ) : (
        <Game avatar={Avatar} />
      )}
    </Suspense>
  </>
)
