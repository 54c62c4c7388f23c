import type { RunDetail, RunManifest } from '@fieldwork/api';
import { Button, Group, Modal, Text } from '@mantine/core';
import { IconPencil } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useLocation } from 'wouter';
import { getJson, problemOf, runPath } from '../api/client.ts';
import { useApplyOptions } from '../apply/options.ts';
import { openInEditor, useDraft, wouldDisplace } from '../editor/index.ts';
import { plural } from '../plan/words.ts';
import { useTarget, useTargetHref } from '../shell/index.ts';
import { requestOf } from './RunFacts.tsx';

async function read(id: string) {
  const [run, { files }, { joinFiles }] = await Promise.all([
    getJson<RunDetail>(runPath(id)),
    getJson<RunManifest>(runPath(id, 'manifest')),
    import('../apply/joinFiles.ts'),
  ]);
  if (files.length === 0) throw new Error('History has no manifest for this run.');
  return {
    run,
    text: joinFiles(
      files.map(({ name = 'pasted', text }) => ({ path: name, text })),
      { inOrder: true },
    ),
  };
}

/** Takes a run's manifest to the Apply screen, with its namespace, bundle and options. */
export function OpenInEditor({ run: id, label }: { run: string; label: string }) {
  const { cluster } = useTarget();
  const href = useTargetHref();
  const [, navigate] = useLocation();
  const [draft] = useDraft();
  const [, setOptions] = useApplyOptions();

  function open({ run, text }: Awaited<ReturnType<typeof read>>) {
    const { namespace, fieldManager, subresource } = requestOf(run);
    openInEditor(text);
    setOptions({ fieldManager, subresource, bundle: run.bundle?.name });
    navigate(href('/', { namespace: run.bundle?.namespace ?? namespace ?? cluster.namespace }));
  }
  const { mutate, data, error, isPending, reset } = useMutation({
    networkMode: 'always',
    mutationFn: () => read(id),
  });

  return (
    <>
      <Button
        variant="default"
        size="xs"
        aria-busy={isPending}
        leftSection={<IconPencil size={14} aria-hidden />}
        onClick={() =>
          mutate(undefined, { onSuccess: (found) => wouldDisplace(found.text) || open(found) })
        }
      >
        {label}
      </Button>
      <Modal opened={!!error} onClose={reset} title={<b>Nothing was opened</b>} centered>
        <Text size="sm">{error && problemOf(error).detail}</Text>
      </Modal>
      <Modal
        opened={!!data && wouldDisplace(data.text)}
        onClose={reset}
        title={<b>Replace your draft?</b>}
        centered
      >
        <Text size="sm">
          The editor holds a draft of {plural(draft.trimEnd().split('\n').length, 'line')}. Until
          you reload the page, “Restore the previous draft” below the editor brings it back.
        </Text>
        <Group justify="end" gap="xs" mt="md">
          <Button size="xs" variant="default" onClick={reset} data-autofocus>
            Keep my draft
          </Button>
          <Button size="xs" onClick={() => data && open(data)}>
            Replace it
          </Button>
        </Group>
      </Modal>
    </>
  );
}
