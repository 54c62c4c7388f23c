const SIGN_IN_KEY = 'fieldwork.has-sign-in';

let owner: string | undefined;

const prefixOf = (user: string) => `fieldwork/${encodeURIComponent(user)}/`;

/** Where to keep something that a person wrote, so that the browser's next user is not shown it. */
export const personalKey = (name: string) =>
  owner === undefined ? `fieldwork.${name}` : prefixOf(owner) + name;

function ifAllowed<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    // The browser's settings forbid storage.
    return undefined;
  }
}

export function setStorageOwner(user: string | undefined): void {
  owner = user;
  ifAllowed(() =>
    user === undefined
      ? localStorage.removeItem(SIGN_IN_KEY)
      : localStorage.setItem(SIGN_IN_KEY, 'yes'),
  );
}

/** A page that comes from the browser's cache has no session to learn this from. */
export const hasHadSignIn = () => !!ifAllowed(() => localStorage.getItem(SIGN_IN_KEY));

export function forgetPersonal(): void {
  if (owner === undefined) return;
  const prefix = prefixOf(owner);
  ifAllowed(() => {
    for (const storage of [localStorage, sessionStorage]) {
      for (const key of Object.keys(storage)) if (key.startsWith(prefix)) storage.removeItem(key);
    }
  });
}
