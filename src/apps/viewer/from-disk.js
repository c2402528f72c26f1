// A classic script, since a browser runs no module from disk.
if (location.protocol === 'file:') {
  const message = document.createElement('p')
  message.lang = 'en'
  message.setAttribute('role', 'alert')
  message.style.cssText = 'margin:2em;padding:1em;max-width:36em;font:18px/1.5 system-ui;color:#14202b;background:#fff'
  message.textContent =
    'This page needs a web server, and was opened from disk. Upload its folder to any static host. ' +
    'Or run “npx serve” or “python3 -m http.server” in that folder, and open the address that it prints.'
  document.getElementById('app').replaceChildren(message)
}
