import { checkSelector, type Plugin, type PluginContext } from '../../world/api/index.ts'
import { hideAuthored } from './hide-authored.ts'
import { LiveThings, type LooseThingsOptions } from './live-things.ts'
import { keepLooseRecords } from './loose-records.ts'

function start(context: PluginContext, options: LooseThingsOptions): Plugin {
  const { world, host, physics } = context
  if (!physics) throw new Error('looseThings needs a world with physics.')
  const things = new LiveThings(context, options)
  const save = (): void => things.save()
  let hasStepped = false
  const cancels = [
    hideAuthored(context, options),
    keepLooseRecords(world, options),
    world.state.subscribe(host.invalidate),
    physics.beforeEachStep(() => {
      hasStepped = true
      things.step()
    }),
  ]
  window.addEventListener('pagehide', save)
  things.refresh()
  return {
    update: () => things.refresh(),
    lateUpdate() {
      // An app that steps Rapier itself tells nobody of its steps.
      if (!hasStepped) things.step()
      hasStepped = false
      things.refresh()
      things.placeObjects()
    },
    dispose() {
      window.removeEventListener('pagehide', save)
      for (const cancel of cancels) cancel()
      things.dispose()
    },
  }
}

/**
 * For what can be carried or kicked out of its zone. The authored object only says where a thing begins, and is hidden.
 * The thing lives while the zone that its body is in is attached or ready, and its place is kept in zone state.
 */
export function looseThings(options: LooseThingsOptions): Plugin {
  checkSelector(options, 'looseThings')
  return { setup: (context) => start(context, options) }
}
