import type { PlanRequest } from '@fieldwork/api';
import { useSessionStorage } from '@mantine/hooks';
import { useMemo } from 'react';

export type ApplyOptions = Pick<PlanRequest, 'subresource' | 'fieldManager' | 'bundle'>;

/** Like the text that they go with, the options outlast a visit to another screen, and a reload. */
export function useApplyOptions(): [ApplyOptions, (options: ApplyOptions) => void] {
  const [{ subresource, fieldManager, bundle }, setOptions] = useSessionStorage<ApplyOptions>({
    key: 'fieldwork.options',
    defaultValue: {},
    getInitialValueInEffect: false,
  });
  const options = useMemo(
    () => ({ subresource, fieldManager, bundle }),
    [subresource, fieldManager, bundle],
  );
  return [options, setOptions];
}
