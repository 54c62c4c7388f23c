import { Button, Group, Stack, TextInput } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { ask } from '../analyser.ts';
import type { KindChoice } from '../worker/catalog.ts';
import { DialogButton } from './DialogButton.tsx';
import { KindSelect } from './KindSelect.tsx';

const DEFAULT_NAME = 'example';

interface Props {
  cluster: string;
  onInsert: (text: string) => void;
}

export function NewObjectMenu({ cluster, onInsert }: Props) {
  return (
    <DialogButton icon={IconPlus} label="New" title="New object" onInsert={onInsert}>
      {(insert) => <NewObjectForm cluster={cluster} onInsert={insert} />}
    </DialogButton>
  );
}

function NewObjectForm({ cluster, onInsert }: Props) {
  const [kind, setKind] = useState<KindChoice>();
  const [name, setName] = useState('');
  const { mutate, isPending } = useMutation({
    mutationFn: (chosen: KindChoice) =>
      ask((worker) => worker.skeleton(cluster, { ...chosen, name: name.trim() || DEFAULT_NAME })),
  });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (kind) mutate(kind, { onSuccess: (text) => onInsert(text) });
      }}
    >
      <Stack gap="sm">
        <KindSelect cluster={cluster} value={kind} onChange={setKind} />
        <TextInput
          label="Name"
          placeholder={DEFAULT_NAME}
          spellCheck={false}
          value={name}
          onChange={(event) => setName(event.currentTarget.value)}
        />
        <Group justify="flex-end" mt="xs">
          <Button type="submit" disabled={!kind} loading={isPending}>
            Add to the editor
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
