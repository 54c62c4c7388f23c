import type { BundleRef } from '@fieldwork/api';
import { Button, Text } from '@mantine/core';
import { useMemo } from 'react';
import { Link } from 'wouter';
import { PlanPage } from '../plan/index.ts';
import { Callout, useTarget, useTargetHref } from '../shell/index.ts';
import { Page } from '../shell/Page.tsx';
import { lackOf } from '../team/guardRails.ts';
import { useBundleHref } from './queries.ts';

export function DeleteScreen({ namespace, name }: BundleRef) {
  const href = useTargetHref();
  const bundleHref = useBundleHref();
  const lack = lackOf(useTarget().team, 'prune');
  const request = useMemo(() => ({ bundle: { namespace, name } }), [namespace, name]);
  const trail = [
    { title: 'Bundles', href: href('/bundles') },
    { title: name, href: bundleHref(request.bundle) },
  ];
  return (
    <Page trail={trail} title="Delete">
      <PlanPage
        intent="delete"
        route="bundles/delete"
        request={request}
        notice={
          lack ? (
            <Callout tone="warn">{lack}</Callout>
          ) : (
            <Text size="sm" c="dimmed">
              This deletes each member of {name}, and then the bundle itself. Undo can recreate the
              objects, but not what they held, such as a volume’s data.
            </Text>
          )
        }
        done={
          <Button component={Link} href={href('/bundles')}>
            Done
          </Button>
        }
      />
    </Page>
  );
}
