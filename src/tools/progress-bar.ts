import { SingleBar } from 'cli-progress'

/** A stage that is over sooner than this shows no bar. */
const SHOW_AFTER_MS = 1000
const STAGES = {
  reading: 'Reading files',
  images: 'Encoding images',
  baking: 'Baking files',
  skybox: 'Baking skies',
  groups: 'Baking groups',
  navmesh: 'Baking the navmesh',
  writing: 'Writing files',
  checking: 'Checking zones',
}

/** How long the rest of a stage takes at its pace so far. */
export function timeLeft(elapsedMs: number, done: number, total: number): string {
  if (done === 0) return ''
  const seconds = Math.ceil(((elapsedMs / done) * (total - done)) / 1000)
  if (seconds < 100) return `, ${seconds} s left`
  const minutes = Math.round(seconds / 60)
  return minutes < 100 ? `, ${minutes} min left` : `, ${Math.floor(minutes / 60)} h ${minutes % 60} min left`
}

/** Shows a long bake's progress on standard error: as a bar in a terminal, and as a line now and then in a log. */
export function createProgress(): (stage: keyof typeof STAGES, done: number, total: number) => void {
  let bar: SingleBar | null = null
  let latest = { stage: '', done: 0, total: 0, left: '' }
  let began = 0
  let timer: NodeJS.Timeout | undefined

  function show(): void {
    bar = new SingleBar({
      format: '{stage} {bar} {value}/{total}{left}',
      barsize: 24,
      clearOnComplete: true,
      noTTYOutput: true,
      synchronousUpdate: process.stderr.isTTY === true,
      // Otherwise it changes the terminal, and Ctrl+C would leave that so.
      linewrap: true,
    })
    bar.start(latest.total, latest.done, latest)
  }

  function hide(): void {
    clearTimeout(timer)
    bar?.stop()
    bar = null
  }

  return (stage, done, total) => {
    if (done === 0) {
      // The stage before may have been given up.
      hide()
      began = performance.now()
      timer = setTimeout(show, SHOW_AFTER_MS).unref()
    }
    latest = { stage: STAGES[stage], done, total, left: timeLeft(performance.now() - began, done, total) }
    bar?.update(done, latest)
    if (done >= total) hide()
  }
}
