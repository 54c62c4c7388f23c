import { HttpError } from '../problem.ts';
import type { SignInSettings } from '../teamSettings.ts';

/** As the issuer names them, without prefixes. */
export interface Person {
  name: string;
  groups: string[];
}

const LONGEST_NAME = 512;
/** What a header would alter, or a reader could not see. */
const UNFIT = /^$|^\s|\s$|[\p{Cc}\p{Surrogate}\p{Bidi_Control}]/u;

const refused = (detail: string) => new HttpError(403, 'identity-refused', detail);

function checkName(what: 'user' | 'group', name: string, prefix = ''): void {
  const shown = `The ${what} name ${JSON.stringify(name.slice(0, 100))}`;
  if (name.startsWith('system:') || (prefix + name).startsWith('system:')) {
    throw refused(
      `${shown} is refused: Kubernetes keeps names that start with "system:" for itself.`,
    );
  }
  if (UNFIT.test(name) || name.length > LONGEST_NAME) {
    throw refused(
      `${shown} is refused: a name has 1 to ${LONGEST_NAME} characters, no control character, and no space at either end.`,
    );
  }
}

/** Reads verified claims, or refuses an identity that could pass for another. */
export function personOf(claims: Record<string, unknown>, settings: SignInSettings): Person {
  const { usernameClaim, groupsClaim } = settings;
  const name = claims[usernameClaim];
  if (typeof name !== 'string') {
    throw refused(`The issuer sent no "${usernameClaim}" claim to take the user's name from.`);
  }
  checkName('user', name, settings.usernamePrefix);
  // Some issuers send the word as text.
  if (
    usernameClaim === 'email' &&
    claims.email_verified !== true &&
    claims.email_verified !== 'true'
  ) {
    throw refused(`The issuer has not verified the address ${name} (email_verified is not true).`);
  }
  const groups = [claims[groupsClaim] ?? []].flat();
  if (!groups.every((group) => typeof group === 'string')) {
    throw refused(`The issuer's "${groupsClaim}" claim is not a list of names.`);
  }
  for (const group of groups) checkName('group', group, settings.groupsPrefix);
  return { name, groups: [...new Set(groups)] };
}
