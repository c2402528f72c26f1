import type { ReactNode } from 'react'
import type { SiteInfo } from 'seamwalk/three'

/** The site's logo and title, if it has either. */
export function Brand({ site: { logo, title } }: { site: SiteInfo }): ReactNode {
  if (!logo && !title) return null
  return (
    <header className="note brand">
      {logo && <img src={logo} alt={title ? '' : 'Logo'} />}
      {title && <h1>{title}</h1>}
    </header>
  )
}
