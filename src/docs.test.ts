import { execSync } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { posix } from 'node:path'
import { globSync } from 'tinyglobby'
import { expect, onTestFinished, test } from 'vitest'

const read = (path) => readFileSync(path, 'utf8')
const proseOf = (page) => read(page).replace(/^```[\s\S]*?^```/gm, '')

/** As GitHub names them. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

test("each recipe's code is its example's", () => {
  const recipes = read('docs/recipes.md')
  const listings = [...recipes.matchAll(/\]\(\.\.\/(examples\/[^)]+)\)\n\n```\w+\n([\s\S]*?)^```/gm)]
  expect(listings).toHaveLength(recipes.match(/^```\w/gm).length)
  for (const [, path, code] of listings) expect(code, path).toBe(read(path))
})

test('each file that the architecture page names exists, and has the function that its row begins with', () => {
  const page = read('docs/architecture.md')
  const paths = [...page.matchAll(/`([\w-]+\/[\w/.-]+\.tsx?)`/g)].map(([, path]) => path)
  expect(paths.length).toBeGreaterThan(50)
  expect(paths.filter((path) => !existsSync(path) && !existsSync(`src/${path}`))).toEqual([])
  const rows = [...page.matchAll(/\| `([\w/.-]+\.tsx?)` \| `(\w+)`/g)]
  expect(rows.filter(([, path, name]) => !read(`src/${path}`).includes(name)).map(([row]) => row)).toEqual([])
})

/** What `npm pack` holds, less `dist`. It packs a copy with no scripts, which would build. */
function packedFiles() {
  const folder = mkdtempSync(posix.join(tmpdir(), 'seamwalk-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  const { scripts: _, ...manifest } = JSON.parse(read('package.json'))
  for (const name of ['README.md', ...manifest.files.filter((each) => each !== 'dist')]) {
    cpSync(name, posix.join(folder, name), { recursive: true })
  }
  writeFileSync(posix.join(folder, 'package.json'), JSON.stringify(manifest))
  const [{ files }] = JSON.parse(execSync('npm pack --dry-run --json', { cwd: folder, encoding: 'utf8' }))
  return files.map(({ path }) => path)
}

test('each link in the manual leads to a file in the package, and to a heading in it', () => {
  const packed = packedFiles()
  const isPacked = (target) => packed.some((path) => path === target || path.startsWith(`${target}/`))
  expect(globSync('docs/*.md').filter((page) => !isPacked(page))).toEqual([])
  const broken = []
  for (const page of ['README.md', 'CHANGELOG.md', ...globSync('docs/*.md')]) {
    for (const [link, path, anchor] of proseOf(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)) {
      const target = path ? posix.join(page, '..', path) : page
      if (!isPacked(target) || (anchor && !anchorsOf(target).includes(anchor))) broken.push(`${page}: ${link}`)
    }
  }
  expect(broken).toEqual([])
}, 30_000)
