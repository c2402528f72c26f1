import map from '../assets/map.json' with { type: 'json' }

const TITLES = new Map([
  ...map.places.map(({ id, title }): [string, string] => [id, title]),
  ['inn', 'The Inn'],
  ['beacon', 'The Beacon'],
])

/** What a zone of the island is called. */
export const titleOf = (zone: string): string | undefined => TITLES.get(zone)
