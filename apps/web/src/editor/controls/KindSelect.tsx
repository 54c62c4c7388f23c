import { Select, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { ask } from '../analyser.ts';
import type { KindChoice } from '../worker/catalog.ts';

const COMMON = ['Deployment', 'Service', 'ConfigMap', 'Secret', 'Ingress', 'Job', 'CronJob'];

interface Props {
  cluster: string;
  value: KindChoice | undefined;
  onChange: (kind: KindChoice | undefined) => void;
}

const idOf = ({ apiVersion, kind }: KindChoice) => `${apiVersion} ${kind}`;

/** Lower is better, and Infinity is no match. */
function rank({ apiVersion, kind, shortNames }: KindChoice, search: string): number {
  const name = kind.toLowerCase();
  if (name === search || shortNames.includes(search)) return 0;
  if (name.startsWith(search)) return 1 + ((COMMON.indexOf(kind) + 100) % 100) / 100;
  return name.includes(search) || apiVersion.includes(search) ? 2 : Infinity;
}

/** The cluster's kinds, and those that CRDs in the text define. */
export function KindSelect({ cluster, value, onChange }: Props) {
  const { data: kinds = [], isPending } = useQuery({
    queryKey: ['editor-kinds', cluster],
    queryFn: async () =>
      (await ask((worker) => worker.kinds(cluster))).filter(({ preferred }) => preferred),
    staleTime: 0,
    gcTime: 0,
  });
  const byId = new Map(kinds.map((kind) => [idOf(kind), kind]));
  const option = (kind: KindChoice) => ({ value: idOf(kind), label: kind.kind });
  return (
    <Select
      label="Kind"
      placeholder="Search, as in deploy or cm"
      data-autofocus
      searchable
      selectFirstOptionOnChange
      allowDeselect={false}
      error={!isPending && kinds.length === 0 && "The cluster's kinds could not be loaded."}
      nothingFoundMessage={isPending ? 'Loading…' : 'No kind matches.'}
      data={kinds.map(option)}
      value={value ? idOf(value) : null}
      onChange={(id) => onChange(byId.get(id ?? ''))}
      filter={({ search }) =>
        kinds
          .map((kind) => ({ kind, order: rank(kind, search.trim().toLowerCase()) }))
          .filter(({ order }) => order < Infinity)
          .sort((a, b) => a.order - b.order || a.kind.kind.localeCompare(b.kind.kind))
          .map(({ kind }) => option(kind))
      }
      renderOption={({ option: { label, value: id } }) => (
        <>
          <span>{label}</span>{' '}
          <Text span size="xs" ml="auto" truncate>
            {byId.get(id)?.apiVersion}
          </Text>
        </>
      )}
    />
  );
}
