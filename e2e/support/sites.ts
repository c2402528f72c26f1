import { existsSync, readFileSync } from 'node:fs'
import { basename, join, posix } from 'node:path'
import { inflateSync } from 'node:zlib'

export const manifestOf = ({ folder }, world = 'site/world') =>
  JSON.parse(readFileSync(join(folder, world, 'seamwalk.json'), 'utf8'))

/** The bytes of each file that a site sends for a path, by name: those in it if it is a pack, or else the one. */
export function filesAt({ folder }, path, world = 'site/world') {
  const bytes = readFileSync(join(folder, world, 'files', basename(path)))
  if (!path.endsWith('.pack')) return new Map([[basename(path), bytes]])
  const all = inflateSync(bytes)
  let end = all.indexOf('\n') + 1
  const files = new Map()
  for (const [file, length] of JSON.parse(all.subarray(0, end))) {
    files.set(file, all.subarray(end, end + length))
    end += length
  }
  return files
}

/** A path; or for a pack, the paths that its files would have alone. */
export const unpacked = (site, path, world) =>
  path.endsWith('.pack') ? [...filesAt(site, path, world).keys()].map((file) => posix.join(path, '..', file)) : [path]

/** The paths of the files that a site has sent, with each pack replaced by the files in it. */
export const filesSentBy = (site, world) => site.requests.flatMap(({ file }) => unpacked(site, file, world))

/** The bytes of each of the world's files that a site has sent, by name. */
export const contentsSentBy = (site, world) =>
  new Map(site.requests.flatMap(({ file }) => (file.includes('/files/') ? [...filesAt(site, file, world)] : [])))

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
