import { defineConfig } from 'vitest/config'

/** The other ends of the peer ranges. The tests of what touches three's insides or Rapier run on these too. */
const otherVersions = [
  { find: /^three(?=$|\/)/, replacement: 'three-oldest' },
  { find: '@dimforge/rapier3d-compat', replacement: 'rapier-newest' },
]

export default defineConfig({
  test: {
    // Only a guard against hangs.
    testTimeout: 240_000,
    maxWorkers: '100%',
    // Loading the bake and its codecs again for each file would take a fifth of the time.
    isolate: false,
    projects: [
      // `npm test`.
      { extends: true, test: { name: 'unit', include: ['src/**/*.test.ts'], exclude: ['**/*.slow.test.ts'] } },
      // `npm run test:slow`.
      { extends: true, test: { name: 'slow', include: ['src/**/*.slow.test.ts'] } },
      {
        extends: true,
        resolve: { alias: otherVersions },
        test: {
          name: 'versions',
          include: [
            'src/rapier/*.test.ts',
            'src/render/{webgl,scene}/*.test.ts',
            'src/world/{create-world,tests/far-worlds}.test.ts',
          ],
          exclude: ['**/*.slow.test.ts'],
          // So that three's add-ons import the same three.
          server: { deps: { inline: [/three-oldest\/examples/] } },
        },
      },
    ],
  },
})
