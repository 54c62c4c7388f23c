import type { PlanRequest } from '@fieldwork/api';
import { useSessionStorage } from '@mantine/hooks';
import { useMemo } from 'react';
import { useSession } from '../shell/index.ts';
import { personalKey } from '../team/storage.ts';

export type ApplyOptions = Pick<PlanRequest, 'subresource' | 'fieldManager' | 'bundle'>;

/** Like the text that they go with, the options outlast a visit to another screen, and a reload. */
export function useApplyOptions(): [ApplyOptions, (options: ApplyOptions) => void] {
  const [{ subresource, bundle, ...chosen }, setOptions] = useSessionStorage<ApplyOptions>({
    key: personalKey('options'),
    defaultValue: {},
    getInitialValueInEffect: false,
  });
  // A team's field manager is the server's to set.
  const fieldManager = useSession().teams ? undefined : chosen.fieldManager;
  const options = useMemo(
    () => ({ subresource, fieldManager, bundle }),
    [subresource, fieldManager, bundle],
  );
  return [options, setOptions];
}
