import { expect, test } from 'vitest'
import { describeSize } from './host-limits.ts'

const files = (length, bytes = 1024) => Array.from({ length }, (_, i) => ({ name: `${i}.ogg`, bytes }))

test.for([
  [files(1000), '1,000 files, 1 MB. That is within the limits of itch.io and Cloudflare Pages.'],
  [files(1001), '1,001 files, 1 MB. That is within the limits of Cloudflare Pages. itch.io takes only 1,000 files.'],
  [files(20_001), '20,001 files, 19.5 MB. itch.io takes only 1,000 files. Cloudflare Pages takes only 20,000 files.'],
  [
    files(1, 25 * 2 ** 20 + 1),
    '1 file, 25 MB. That is within the limits of itch.io. Cloudflare Pages takes no file over 25 MB, such as 0.ogg.',
  ],
])('a site is held against the limits of hosts: %#', ([site, line]) => {
  expect(describeSize(site)).toBe(line)
})
