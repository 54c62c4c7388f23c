import type { ObjectRef } from '@fieldwork/api';
import { useLocation } from 'wouter';
import { useSearch } from 'wouter/use-browser-location';
import { queryString } from '../api/client.ts';
import { useTargetHref } from '../shell/index.ts';

export type Query = Record<string, string | undefined>;

/** Names go in the query, where any character can be escaped and nothing tidies it away. */
export function useObjectHref() {
  const href = useTargetHref();
  return ({ apiVersion, kind, namespace, name }: ObjectRef, query?: Query) =>
    href('/ownership/object', {
      ...(namespace && { namespace }),
      apiVersion,
      kind,
      name,
      ...query,
    });
}

/** A view's settings, kept in the URL. Changing them adds nothing to the browser's history. */
export function useUrlState(): [URLSearchParams, (changes: Query) => void] {
  const [, navigate] = useLocation();
  const update = (changes: Query) => {
    const current = Object.fromEntries(new URLSearchParams(location.search));
    navigate(`~${location.pathname}${queryString({ ...current, ...changes })}`, { replace: true });
  };
  return [new URLSearchParams(useSearch()), update];
}
