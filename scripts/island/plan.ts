// The island on paper. X runs east and Z south, in metres, and the sea is at Y = 0.

export type Spot = [x: number, z: number]

/** The end of the viewing deck, which is level with the summit. */
export const DECK: Spot = [93, -147.5]

/** Zones lie in three rows, like bricks. `at` is where a traveller arrives, and `facing` what they see first. */
export const ZONES: { id: string; title: string; centre: Spot; at: Spot; facing: Spot }[] = [
  { id: 'cliffs', title: 'Gull Cliffs', centre: [-300, -200], at: [-292, -142], facing: [-325, -172] },
  { id: 'pasture', title: 'High Pasture', centre: [-100, -200], at: [-135, -165], facing: [-80, -172] },
  { id: 'mountain', title: 'The Summit', centre: [100, -200], at: DECK, facing: [-95, 190] },
  { id: 'pines', title: 'Pinewood', centre: [300, -200], at: [292, -128], facing: [285, -160] },
  { id: 'stones', title: 'Standing Stones', centre: [-400, 0], at: [-354, 5], facing: [-388, 0] },
  { id: 'fields', title: 'Mill Fields', centre: [-200, 0], at: [-180, 40], facing: [-212, -8] },
  { id: 'river', title: 'Old Bridge', centre: [0, 0], at: [-28, 42], facing: [40, 20] },
  { id: 'forest', title: 'Forest Camp', centre: [200, 0], at: [192, 30], facing: [206, 16] },
  { id: 'ruins', title: 'The Ruins', centre: [400, 0], at: [350, 0], facing: [388, 0] },
  { id: 'beach', title: 'Wreck Beach', centre: [-300, 200], at: [-262, 186], facing: [-292, 222] },
  { id: 'harbour', title: 'Harbour', centre: [-100, 200], at: [-95, 211], facing: [-88, 170] },
  { id: 'orchard', title: 'Orchard', centre: [100, 200], at: [82, 184], facing: [118, 168] },
  { id: 'cove', title: 'Arch Cove', centre: [300, 200], at: [254, 164], facing: [292, 222] },
]

export function zoneAt(x: number, z: number): string {
  const row = ZONES.filter(({ centre }) => centre[1] === (z < -100 ? -200 : z < 100 ? 0 : 200))
  return (row.find(({ centre }) => x < centre[0] + 100) ?? row[row.length - 1]).id
}

/** West, north, width and depth of all that is modelled. */
export const EXTENT = [-520, -320, 1040, 640]

export const SQUARE = { x: -95, z: 190, level: 1.8 }
export const PIER = { x: -95, from: 214, to: 246 }
export const JETTY = { x: -230, from: 228, to: 257 }
export const PEAK: Spot = [100, -160]
export const CAVE_MOUTH: Spot = [122, -42]
export const BRIDGES: Spot[] = [
  [0, 40],
  [12, 190],
]
export const SITES = {
  mill: [-212, -8],
  circle: [-388, 0],
  lighthouse: [-325, -172],
  fold: [-100, -184],
  camp: [206, 16],
  temple: [388, 0],
  lookout: [285, -160],
  cottage: [118, 164],
} satisfies Record<string, Spot>

/** Reads "x,z x,z …". */
export const spots = (text: string): Spot[] => text.split(' ').map((pair) => pair.split(',').map(Number) as Spot)

export const RIVER = spots('4,-34 -10,-6 -2,22 0,40 2,62 22,100 4,145 11,172 12,190 14,212 30,250 34,310')

export const TRAILS = [
  '-95,212 -95,190 -104,160 -100,125 -78,85 -50,50 -20,40 0,40 22,40 70,28 122,10 160,26 192,30 250,20 305,-4 350,0 372,0',
  '-95,190 -60,196 -20,190 12,190 40,190 82,184 130,182 185,160 254,164 266,176',
  '-95,190 -135,192 -180,176 -225,178 -262,186 -276,200',
  '-100,125 -135,88 -180,40 -204,6 -240,8 -290,22 -330,12 -354,5 -374,2',
  '-204,6 -192,-40 -215,-90 -255,-120 -292,-142 -317,-165',
  '-215,-90 -180,-135 -135,-165 -80,-168 -25,-152 10,-124 45,-104 85,-100 125,-110 147,-140 139,-178 110,-193 83,-180 80,-154 96,-144 107,-153 100,-160',
  '122,10 124,-14 122,-30 122,-41',
  '250,20 262,-40 286,-85 292,-128 287,-152',
  '254,164 240,115 256,65 250,20',
].map(spots)
