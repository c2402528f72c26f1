import { lazy, type ReactNode, Suspense } from 'react'
import { type AvatarProps, Game, useGame } from 'seamwalk/game/react'
import { Player } from 'seamwalk/react'
import { useCameraDistance } from './rides/camera-distance.ts'
import { useVehicle } from './rides/rides.tsx'
import { Hero } from './scenery/hero.tsx'
import type { Session } from './session.ts'

const OnlineGame = lazy(async () => ({ default: (await import('seamwalk/net')).OnlineGame }))

const Avatar = ({ player }: AvatarProps): ReactNode => <Hero colour={player.colour} />

function OwnPlayer({ controls }: { controls: boolean }): ReactNode {
  const { self } = useGame()
  const vehicle = useVehicle()
  const cameraDistance = useCameraDistance(vehicle)
  return (
    <Player runSpeed={9} cameraDistance={cameraDistance} controls={controls}>
      <Hero colour={self?.colour} vehicle={vehicle} />
    </Player>
  )
}

export interface PlayersProps extends Session {
  /** Each is a new try. */
  joins: number
  controls: boolean
}

/** The player, and the game that brings bots or friends. */
export const Players = ({ server, room, name, joins, controls }: PlayersProps): ReactNode => (
  <>
    <OwnPlayer controls={controls} />
    <Suspense key={joins}>
      {server ? (
        <OnlineGame server={server} room={room || undefined} name={name || undefined} avatar={Avatar} />
      ) : (
        <Game avatar={Avatar} />
      )}
    </Suspense>
  </>
)
