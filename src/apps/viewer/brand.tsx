import { type ReactNode, useEffect, useState } from 'react'
import type { SiteInfo, WorldApi } from 'seamwalk/three'

/** Shows the kept copy of a baked image, or else the host's, which it then has kept. */
function BakedImage({ world, url, alt }: { world: WorldApi; url: string; alt: string }): ReactNode {
  const [src, setSrc] = useState<string>()
  useEffect(() => {
    let isWanted = true
    let copy = ''
    void world.cache.get(url).then((kept) => {
      if (!isWanted) return
      if (kept) copy = URL.createObjectURL(kept)
      else void world.cache.add(url)
      setSrc(copy || url)
    })
    return () => {
      isWanted = false
      URL.revokeObjectURL(copy)
    }
  }, [world, url])
  // A Content Security Policy may refuse the copy.
  return src && <img src={src} alt={alt} onError={() => setSrc(url)} />
}

/** The site's logo and title. With no title, only a screen reader is given the page's. */
export function Brand({ world, site: { logo, title } }: { world: WorldApi; site: SiteInfo }): ReactNode {
  const heading = title ? <h1>{title}</h1> : <h1 className="unseen">{document.title}</h1>
  if (!logo && !title) return heading
  return (
    <header className="note brand">
      {logo && <BakedImage world={world} url={logo} alt={title ? '' : 'Logo'} />}
      {heading}
    </header>
  )
}
