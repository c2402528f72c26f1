import type { CSSProperties, ReactNode } from 'react'
import type { WorldApi, ZoneId } from 'seamwalk/react'
import map from '../assets/map.json' with { type: 'json' }
import picture from '../assets/map.webp'
import { Sheet } from './sheet.tsx'

const [WEST, NORTH, WIDTH, DEPTH] = map.extent
const pinAt = (x: number, z: number): CSSProperties => ({
  left: `${(100 * (x - WEST)) / WIDTH}%`,
  top: `${(100 * (z - NORTH)) / DEPTH}%`,
})

/** The island's map. Choosing a place travels there. */
export function Chart({
  world,
  mayTravel,
  onClose,
}: {
  world: WorldApi
  mayTravel: boolean
  onClose(): void
}): ReactNode {
  const [x, , z] = world.position() ?? [0, 0, 0]
  function go(id: string): void {
    world.emit('travel', { to: id as ZoneId })
    onClose()
  }
  return (
    <Sheet title={mayTravel ? 'Where to?' : 'The island'} onClose={onClose}>
      <div className="chart">
        <img src={picture} width={WIDTH} height={DEPTH} alt="" />
        {map.places.map(({ id, title, at }) => (
          <button key={id} type="button" disabled={!mayTravel} style={pinAt(at[0], at[1])} onClick={() => go(id)}>
            {title}
          </button>
        ))}
        <span className="you" style={pinAt(x, z)} role="img" aria-label="You are here" />
      </div>
    </Sheet>
  )
}
