import { type CSSProperties, type PointerEvent, type ReactNode, useState } from 'react'
import type { WorldApi, ZoneId } from 'seamwalk/react'
import map from '../assets/map.json' with { type: 'json' }
import picture from '../assets/map.webp'
import { Sheet } from './sheet.tsx'

type Place = (typeof map.places)[number]

const [WEST, NORTH, WIDTH, DEPTH] = map.extent
const pinAt = (x: number, z: number): CSSProperties => ({
  left: `${(100 * (x - WEST)) / WIDTH}%`,
  top: `${(100 * (z - NORTH)) / DEPTH}%`,
})

function placeNearest({ currentTarget, clientX, clientY }: PointerEvent): Place {
  const { left, top, width, height } = currentTarget.getBoundingClientRect()
  const x = WEST + (WIDTH * (clientX - left)) / width
  const z = NORTH + (DEPTH * (clientY - top)) / height
  const distanceTo = ({ at }: Place): number => Math.hypot(at[0] - x, at[1] - z)
  return map.places.toSorted((a, b) => distanceTo(a) - distanceTo(b))[0]
}

interface ChartProps {
  world: WorldApi
  mayTravel: boolean
  onClose(): void
}

/** The island's map. A large screen has the names on it. A small one has numbers there, and the names in a list. */
export function Chart({ world, mayTravel, onClose }: ChartProps): ReactNode {
  const [chosen, setChosen] = useState<Place | null>(null)
  const [x, , z] = world.position() ?? [0, 0, 0]
  function travel(): void {
    world.emit('travel', { to: chosen?.id as ZoneId })
    onClose()
  }
  return (
    <Sheet title={mayTravel ? 'Where to?' : 'The island'} onClose={onClose}>
      <div className="chart">
        <div className="island" onPointerUp={(event) => setChosen(placeNearest(event))}>
          <img src={picture} width={WIDTH} height={DEPTH} alt="" draggable={false} />
          {map.places.map((place, i) => (
            <b
              key={place.id}
              className="pin"
              style={pinAt(place.at[0], place.at[1])}
              data-chosen={place === chosen}
              aria-hidden
            >
              {i + 1}
            </b>
          ))}
          <span className="you" style={pinAt(x, z)} role="img" aria-label="You are here" />
        </div>
        <div className="names">
          {map.places.map((place, i) => (
            <button
              key={place.id}
              type="button"
              style={pinAt(place.at[0], place.at[1])}
              aria-pressed={place === chosen}
              onClick={() => setChosen(place)}
            >
              <b aria-hidden>{i + 1}</b>
              {place.title}
            </button>
          ))}
        </div>
        <button type="button" className="travel" disabled={!mayTravel || !chosen} onClick={travel}>
          {mayTravel ? (chosen ? `Travel to ${chosen.title}` : 'Choose a place') : 'No travel during a match'}
        </button>
      </div>
    </Sheet>
  )
}
