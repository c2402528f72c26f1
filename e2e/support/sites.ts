import { readFileSync } from 'node:fs'
import { join } from 'node:path'

/** A published site's zones, by id, as its index has them. */
export function entriesOf({ folder }, world = 'site/world') {
  const read = (file) => JSON.parse(readFileSync(join(folder, world, file), 'utf8'))
  return Object.fromEntries(
    read('seamwalk.json')
      .pages.flatMap(({ file }) => read(`files/${file}`).zones)
      .map((zone) => [zone.id, zone]),
  )
}

/** Delays the responses for files whose names end in `ending`, until the returned function is called. */
export function holdBack(site, ending = '') {
  let release = null
  const released = new Promise((resolve) => {
    release = () => resolve(false)
  })
  site.intercept = (file) => file.endsWith(ending) && released
  return release
}
