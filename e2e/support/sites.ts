import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { inflateSync } from 'node:zlib'

export const manifestOf = ({ folder }, world = 'site/world') =>
  JSON.parse(readFileSync(join(folder, world, 'seamwalk.json'), 'utf8'))

/** The paths of the files that a site has sent, with the start's pack replaced by the files in it. */
export function filesSentBy(site, world = 'site/world') {
  const { file: pack, contents } = manifestOf(site, world).startPack
  const unpacked = (path) => (path.endsWith(pack) ? contents.map(([file]) => path.replace(pack, file)) : path)
  return site.requests.flatMap(({ file }) => unpacked(file))
}

/** A published site's zones, by id, as its index has them. */
export function entriesOf(site, world = 'site/world') {
  function zonesIn({ file }) {
    const bytes = readFileSync(join(site.folder, world, 'files', file))
    const { zones, pages = [] } = JSON.parse(file.endsWith('.jsonz') ? inflateSync(bytes) : bytes)
    return [...zones, ...pages.flatMap(zonesIn)]
  }
  const zones = manifestOf(site, world).pages.flatMap(zonesIn)
  return Object.fromEntries(zones.map((zone) => [zone.id, zone]))
}

/** Has a site send whatever begins as gzip as an encoded body, as itch.io does. Its files are in `folder`. */
export function actAsItch(site, folder) {
  site.intercept = (file, response) => {
    const path = join(folder, file)
    if (existsSync(path) && readFileSync(path).toString('hex', 0, 2) === '1f8b')
      response.setHeader('Content-Encoding', 'gzip')
    return false
  }
}

/** Delays the responses for files whose names end in `ending`, or match it, until the returned function is called. */
export function holdBack(site, ending = '') {
  let release = null
  const released = new Promise((resolve) => {
    release = () => resolve(false)
  })
  site.intercept = (file) => (ending instanceof RegExp ? ending.test(file) : file.endsWith(ending)) && released
  return release
}

/** Has a page's worlds keep no files from its next load on, so that the host sees every file that they load. */
export const keepNoFiles = (page) => page.addInitScript('window.seamwalkNoCache = true')
