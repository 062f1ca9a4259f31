// Browser storage that may be switched off or full. The game then only forgets a convenience.

/** @param {() => Storage} open */
function store(open) {
  return {
    /** @param {string} key */
    read(key) {
      try {
        return JSON.parse(open().getItem(key) ?? "null");
      } catch {
        return null;
      }
    },
    /** @param {string} key @param {unknown} value Null forgets. */
    write(key, value) {
      try {
        if (value === null) open().removeItem(key);
        else open().setItem(key, JSON.stringify(value));
      } catch {
        // See above.
      }
    },
  };
}

export const thisTab = store(() => sessionStorage);
export const thisBrowser = store(() => localStorage);
