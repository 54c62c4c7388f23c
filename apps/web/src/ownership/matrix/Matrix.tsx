import type { ObjectSummary } from '@fieldwork/api';
import { CLIENT_SIDE_MANAGER } from '@fieldwork/fields';
import { Button, Group, SegmentedControl, Text, TextInput, Title } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import { useMemo, useState, type ReactNode } from 'react';
import common from '../ownership.module.css';
import { sharesOf } from '../ShareBar.tsx';
import { count } from '../words.ts';
import { MatrixKey, MatrixTable, type MatrixRow, type RowLink } from './MatrixTable.tsx';

const PAGE = 100;

/** What only these touch, such as Pods and EndpointSlices, comes last: there is much, and it is dull. */
const KUBERNETES = new Set([
  'kube-controller-manager',
  'kube-apiserver',
  'kube-scheduler',
  'kubelet',
  'k3s',
]);

const FILTERS = [
  { value: 'all', label: 'All', keeps: () => true },
  {
    value: 'shared',
    label: 'Co-owned',
    keeps: ({ shares }: MatrixRow) => shares.some(({ shared }) => shared > 0),
  },
  {
    value: 'client-side',
    label: 'Client-side leftovers',
    keeps: ({ shares }: MatrixRow) => shares.some(({ manager }) => manager === CLIENT_SIDE_MANAGER),
  },
];

interface Props {
  title: string;
  items: ObjectSummary[];
  hrefOf: RowLink;
  notice?: ReactNode;
  actions?: ReactNode;
}

/** Objects against managers, for a namespace or for a pasted list. */
export function Matrix({ title, items, hrefOf, notice, actions }: Props) {
  const [filter, setFilter] = useState('all');
  const [search, setSearch] = useState('');
  const [manager, setManager] = useState<string>();
  const [limit, setLimit] = useState(PAGE);
  const all = useMemo(
    () =>
      items
        .map(({ ref, owners }, index) => ({
          ref,
          index,
          shares: sharesOf(owners),
          isGenerated: owners.every(({ manager }) => KUBERNETES.has(manager)),
        }))
        .sort((a, b) => Number(a.isGenerated) - Number(b.isGenerated)),
    [items],
  );
  const managers = useMemo(
    () =>
      sharesOf(all.flatMap(({ shares }) => shares))
        .map((share) => share.manager)
        .sort((a, b) => Number(KUBERNETES.has(a)) - Number(KUBERNETES.has(b))),
    [all],
  );

  const words = search.toLowerCase().split(/[\s/]+/);
  const rows = all.filter(
    (row) =>
      FILTERS.find(({ value }) => value === filter)?.keeps(row) &&
      words.every((word) => `${row.ref.kind} ${row.ref.name}`.toLowerCase().includes(word)) &&
      (manager === undefined || row.shares.some((share) => share.manager === manager)),
  );

  return (
    <div className={common.page}>
      <Group gap="xs" align="flex-end">
        <div style={{ marginRight: 'auto' }}>
          <Title order={2} fz={18}>
            {title}
          </Title>
          <Text size="sm" c="dimmed">
            {count(all.length, 'object')}, {count(managers.length, 'manager')}. Open a cell to see
            that manager’s fields.
          </Text>
        </div>
        <SegmentedControl
          aria-label="Show"
          size="xs"
          value={filter}
          onChange={setFilter}
          data={FILTERS.map(({ value, label, keeps }) => ({
            value,
            label: `${label} · ${all.filter(keeps).length}`,
          }))}
        />
        <TextInput
          aria-label="Filter by kind or name"
          placeholder="Filter by kind or name"
          size="xs"
          w={200}
          spellCheck={false}
          leftSection={<IconSearch size={14} aria-hidden />}
          value={search}
          onChange={(event) => setSearch(event.currentTarget.value)}
        />
        {actions}
      </Group>
      {notice}
      <MatrixTable
        rows={rows.slice(0, limit)}
        managers={managers}
        chosen={manager}
        onChoose={setManager}
        hrefOf={hrefOf}
      />
      <Group justify="space-between">
        <MatrixKey />
        {rows.length > limit && (
          <Button variant="default" size="xs" onClick={() => setLimit(limit + PAGE)}>
            Show more ({(rows.length - limit).toLocaleString('en')} left)
          </Button>
        )}
      </Group>
    </div>
  );
}
