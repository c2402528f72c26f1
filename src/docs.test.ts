import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { globSync } from 'tinyglobby'
import { expect, test } from 'vitest'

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

test('each link in the manual leads to a file, and to a heading in it', () => {
  const broken = []
  for (const page of ['README.md', 'CHANGELOG.md', ...globSync('docs/*.md')]) {
    for (const [link, path, anchor] of proseOf(page).matchAll(/\]\((?!https:)([^)#]*)#?([^)]*)\)/g)) {
      const target = path ? join(dirname(page), path) : page
      if (!existsSync(target) || (anchor && !anchorsOf(target).includes(anchor))) broken.push(`${page}: ${link}`)
    }
  }
  expect(broken).toEqual([])
})
