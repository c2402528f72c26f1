import { defineConfig } from 'vitest/config'

/** The other ends of the peer ranges. The tests of all that touches three's insides or Rapier run on these too. */
const otherVersions = [
  { find: /^three(?=$|\/)/, replacement: 'three-oldest' },
  { find: '@dimforge/rapier3d-compat', replacement: 'rapier-newest' },
]

export default defineConfig({
  test: {
    testTimeout: 60_000,
    maxWorkers: '100%',
    projects: [
      { extends: true, test: { name: 'all', include: ['src/**/*.test.ts'] } },
      {
        extends: true,
        resolve: { alias: otherVersions },
        test: {
          name: 'other versions',
          include: ['src/{three,rapier}/**/*.test.ts'],
          // So that three's add-ons import the same three.
          server: { deps: { inline: [/three-oldest\/examples/] } },
        },
      },
    ],
  },
})
