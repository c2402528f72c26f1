import type { Node } from '@gltf-transform/core'
import { impliedOf } from '../extensions/implied.ts'
import { groupBy } from '../group-by.ts'
import type { Tags } from './tags.ts'

/** A node that is one of the authored levels of an object. */
export interface LevelNode {
  /** Stands for the object: the first node of its finest level. */
  finest: Node
  /** 0 for the finest, and then 1, 2 and so on, whatever numbers the names have. */
  rank: number
}

interface Candidate {
  node: Node
  object: string
  /** Blender's `.001`. */
  copy: string
  number: number
}

function candidatesOf([node, { base, copy }]: [Node, Tags]): Candidate[] {
  const { level } = impliedOf(node)
  if (level) return [{ node, object: level.object, copy: '', number: level.level }]
  const [, object, number] = /^(.*)_lod(\d+)$/is.exec(base) ?? []
  return number === undefined ? [] : [{ node, object: object.toLowerCase(), copy, number: Number(number) }]
}

const numbersOf = (candidates: readonly Candidate[]): number[] =>
  [...new Set(candidates.map(({ number }) => number))].sort((a, b) => a - b)

/** Blender numbers each name by itself, so those that have no partner with their own suffix go together. */
function objectsAmong(alike: readonly Candidate[]): Candidate[][] {
  const byCopy = [...groupBy(alike, ({ copy }) => copy).values()]
  const hasLevels = (candidates: readonly Candidate[]): boolean => numbersOf(candidates).length > 1
  return [...byCopy, byCopy.filter((each) => !hasLevels(each)).flat()].filter(hasLevels)
}

/** Finds the siblings that are levels of one object. */
export function findLevels(tagged: ReadonlyMap<Node, Tags>): Map<Node, LevelNode> {
  const levels = new Map<Node, LevelNode>()
  const siblings = groupBy([...tagged].flatMap(candidatesOf), ({ node }) => node.getParentNode())
  const alike = [...siblings.values()].flatMap((some) => [...groupBy(some, ({ object }) => object).values()])
  for (const candidates of alike.flatMap(objectsAmong)) {
    const numbers = numbersOf(candidates)
    const finest = (candidates.find(({ number }) => number === numbers[0]) as Candidate).node
    for (const { node, number } of candidates) levels.set(node, { finest, rank: numbers.indexOf(number) })
  }
  return levels
}
