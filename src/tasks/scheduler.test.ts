import { setImmediate as nextTask } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { Scheduler } from './scheduler.ts'

/** The steps, of a tenth of a millisecond each, that an endless task gets after the last of some frames. */
async function stepsAfter(frames, state) {
  let steps = 0
  const scheduler = Object.assign(new Scheduler({ backlog: 0, sent: 0, add() {}, poll() {} }, () => steps / 10), state)
  onTestFinished(() => scheduler.dispose())
  function* endless() {
    for (; ; steps++) yield
  }
  void scheduler.run(endless(), { signal: new AbortController().signal })
  for (const seconds of frames) scheduler.frame(seconds, false)
  for (let idle = 0; idle < 20; idle++) {
    const before = steps
    await nextTask()
    if (steps > before) idle = 0
  }
  return steps
}

test('in a headset, work takes a share of the frame, also while the player waits, and no more after a dropped one', async () => {
  const frames = Array(60).fill(1 / 90)
  expect(await stepsAfter(frames, { isPlayerWaiting: true })).toBeGreaterThanOrEqual(1000)
  expect(await stepsAfter(frames, { isInHeadset: true })).toBe(17)
  expect(await stepsAfter(frames, { isInHeadset: true, isPlayerWaiting: true })).toBe(45)
  expect(await stepsAfter([...frames, 0.1], { isInHeadset: true, isPlayerWaiting: true })).toBe(46)
})
