import { formatPath, ownerId, type UnplacedClaim } from '@fieldwork/fields';
import { Anchor } from '@mantine/core';
import { Link } from 'wouter';
import { ManagerChip } from '../../managers/index.ts';
import { count } from '../words.ts';
import classes from './object.module.css';

const MOST_PATHS = 200;

interface Props {
  claims: UnplacedClaim[];
  /** Where to see the object in another API version, if it can be read. */
  versionHref: ((apiVersion: string) => string) | undefined;
}

/** Claims that have no line, by entry. */
export function Unplaced({ claims, versionHref }: Props) {
  if (claims.length === 0) return null;
  const entries = new Map(claims.map((claim) => [ownerId(claim.owner), claim]));
  return (
    <section aria-label="Unplaced fields" className={classes.unplaced}>
      <h3 className={classes.heading}>{count(claims.length, 'unplaced field')}</h3>
      {[...entries].map(([id, { owner, reason }]) => {
        const paths = claims
          .filter((claim) => claim.owner === owner)
          .map(({ path }) => formatPath(path));
        return (
          <div key={id} className={classes.facts}>
            <div>
              <ManagerChip manager={owner.manager} subresource={owner.subresource} />
            </div>
            <p>
              {reason === 'absent'
                ? 'Owned, but not in the object: the server leaves out empty and false values.'
                : `Recorded in ${owner.apiVersion}. This version may keep the same values in other fields, which then look unowned. `}
              {reason === 'other-version' && versionHref && (
                <Anchor
                  component={Link}
                  href={versionHref(owner.apiVersion)}
                  inherit
                  underline="always"
                >
                  View as {owner.apiVersion}
                </Anchor>
              )}
            </p>
            <ul>
              {paths.slice(0, MOST_PATHS).map((path, index) => (
                <li key={index}>
                  <code>{path}</code>
                </li>
              ))}
              {paths.length > MOST_PATHS && <li>and {paths.length - MOST_PATHS} more</li>}
            </ul>
          </div>
        );
      })}
    </section>
  );
}
