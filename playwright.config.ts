import { defineConfig } from '@playwright/test'
import { CHROMIUM_ARGS, findChromium, WEBGPU_ARGS } from './scripts/chromium.js'

const LONGEST = ['slow/demo.spec.ts', 'slow/levels.spec.ts', 'slow/install.spec.ts', 'slow/versions.spec.ts']
/** These run on both back ends. */
const ON_BOTH = ['streaming.spec.ts', 'objects.spec.ts', 'slow/skies.spec.ts']

const ONLY_WEBGPU = 'slow/webgpu.spec.ts'
const THOROUGH = process.env.SEAMWALK_THOROUGH
  ? ['slow/conformance.spec.ts', 'slow/distance.spec.ts', 'light.spec.ts']
  : []
const executablePath = await findChromium({ shell: true })

export default defineConfig<{ renderer: string }>({
  testDir: 'e2e',
  // The package is tested as it ships, and Babel would go over all of it again.
  build: { external: ['**/dist/**'] },
  projects: [
    // `npm test`.
    { name: 'library', testMatch: '*.spec.ts', testIgnore: 'slow/*' },
    // `npm run test:slow`: the demo, the examples, third-party models, installs, other versions and other browsers.
    // The longest files start first, so that no worker is left alone with one.
    { name: 'slow-longest', testMatch: LONGEST },
    { name: 'slow', testMatch: 'slow/*.spec.ts', testIgnore: [...LONGEST, ONLY_WEBGPU] },
    {
      name: 'webgpu',
      testMatch: [ONLY_WEBGPU, ...ON_BOTH, ...THOROUGH],
      // Without GPU compositing, a WebGPU canvas is blank in a screenshot, and its frames pile up.
      use: { renderer: 'webgpu', launchOptions: { executablePath, args: [...CHROMIUM_ARGS, ...WEBGPU_ARGS] } },
    },
  ],
  // One more than two cores, since many tests wait out delays and walks.
  workers: 3,
  // Only a guard against hangs: the longest tests take over three minutes while they share two cores.
  timeout: 600_000,
  expect: { timeout: 60_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    viewport: { width: 320, height: 180 },
    // Compositing the page through the software renderer would cost as much as all of its WebGL.
    launchOptions: {
      executablePath,
      args: [...CHROMIUM_ARGS, '--disable-gpu-compositing'],
    },
  },
})
