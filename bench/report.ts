import type { Task } from './harness.ts'

export const longest = (tasks: Task[]): number => tasks.reduce((most, { ms }) => Math.max(most, ms), 0)
export const percent = (share: number): string => `${(share * 100).toFixed(share < 0.1 ? 2 : 0)}%`
