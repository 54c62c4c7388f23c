import type { Kind } from '@fieldwork/api';
import { groupOf } from '@fieldwork/api';
import { Select, Text } from '@mantine/core';
import { useMemo } from 'react';

const idOf = ({ apiVersion, kind }: Kind) => `${apiVersion} ${kind}`;

/** 0 for an exact name or short name, up to 3 for no match. */
function distance({ kind, plural, shortNames, apiVersion }: Kind, search: string): number {
  const names = [kind.toLowerCase(), plural, ...shortNames];
  if (names.includes(search)) return 0;
  if (names.some((name) => name.startsWith(search))) return 1;
  return names.some((name) => `${name}.${groupOf(apiVersion)}`.includes(search)) ? 2 : 3;
}

interface Props {
  kinds: Kind[];
  value: Kind | undefined;
  onChange: (kind: Kind) => void;
}

export function KindPicker({ kinds, value, onChange }: Props) {
  const byId = useMemo(() => {
    const offered = kinds
      .filter((kind) => (kind.preferred || kind === value) && kind.verbs.includes('list'))
      .sort((a, b) => a.kind.localeCompare(b.kind));
    return new Map(offered.map((kind) => [idOf(kind), kind]));
  }, [kinds, value]);
  const optionOf = (kind: Kind) => ({ value: idOf(kind), label: kind.kind });

  return (
    <Select
      aria-label="Kind"
      placeholder="Choose a kind"
      size="xs"
      w={240}
      searchable
      selectFirstOptionOnChange
      spellCheck={false}
      allowDeselect={false}
      maxDropdownHeight={380}
      nothingFoundMessage="No such kind"
      comboboxProps={{ width: 460, position: 'bottom-start', shadow: 'md' }}
      data={[...byId.values()].map(optionOf)}
      value={value ? idOf(value) : null}
      onFocus={(event) => event.currentTarget.select()}
      onChange={(id) => {
        const kind = byId.get(id ?? '');
        if (kind) onChange(kind);
      }}
      filter={({ search }) => {
        const rank = (kind: Kind) => distance(kind, search.trim().toLowerCase());
        const matches = [...byId.values()].filter((kind) => rank(kind) < 3);
        return matches.sort((a, b) => rank(a) - rank(b)).map(optionOf);
      }}
      renderOption={({ option, checked }) => (
        <>
          <Text span size="sm" fw={checked ? 650 : 400} mr="auto">
            {option.label}
          </Text>{' '}
          <Text span size="xs" opacity={0.85} truncate>
            {byId.get(option.value)?.apiVersion}
          </Text>
        </>
      )}
    />
  );
}
