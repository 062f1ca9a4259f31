// Not a module, so that it runs before the first paint. `options.js` makes the choice.

try {
  if (localStorage.getItem("theme") === '"light"') document.documentElement.dataset.theme = "light";
} catch {
  // Storage is switched off.
}
