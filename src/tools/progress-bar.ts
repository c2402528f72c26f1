import { SingleBar } from 'cli-progress'

/** A bake that is over sooner than this shows no bar. */
const SHOW_AFTER_MS = 1000
const STAGES = {
  reading: 'Reading files',
  baking: 'Baking files',
  skybox: 'Baking skies',
  navmesh: 'Baking the navmesh',
  checking: 'Checking zones',
}

/** Shows a long bake's progress on standard error: as a bar in a terminal, and as a line now and then in a log. */
export function createProgress(): (stage: keyof typeof STAGES, done: number, total: number) => void {
  let bar: SingleBar | null = null
  let latest = { stage: '', done: 0, total: 0 }
  let timer: NodeJS.Timeout | undefined

  function show(): void {
    bar = new SingleBar({ format: '{stage} {bar} {value}/{total}', noTTYOutput: true, clearOnComplete: true })
    bar.start(latest.total, latest.done, latest)
  }
  return (stage, done, total) => {
    latest = { stage: STAGES[stage], done, total }
    if (done === 0) {
      timer = setTimeout(show, SHOW_AFTER_MS).unref()
    }
    bar?.update(done)
    if (done < total) return
    clearTimeout(timer)
    bar?.stop()
    bar = null
  }
}
