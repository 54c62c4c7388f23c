import { parseJson, stringifyJson, type JsonObject } from '@fieldwork/json';
import { Button, Modal } from '@mantine/core';
import { getHotkeyHandler } from '@mantine/hooks';
import { useId, useMemo, useState, type ReactNode } from 'react';
import { useTarget } from '../shell/index.ts';
import classes from './plan.module.css';
import { PlanView } from './PlanView.tsx';
import type { Selection } from './StepList.tsx';
import { useReview } from './useReview.ts';

interface Props {
  title: ReactNode;
  planPath: string;
  applyPath: string;
  request: object;
  onClose: () => void;
}

/** Previews an ownership edit on the current cluster, applies it if asked to, and shows the results. */
export function PlanDialog({ title, planPath, applyPath, request, onClose }: Props) {
  const text = stringifyJson(request);
  const review = useReview({
    scope: useId(),
    cluster: useTarget().cluster.name,
    planPath,
    applyPath,
    kind: 'ownership',
    request: useMemo(() => parseJson(text) as JsonObject, [text]),
  });
  const [selection, setSelection] = useState<Selection>();
  const isRunning = review.run?.status === 'streaming';
  return (
    <Modal
      opened
      centered
      size={860}
      title={title}
      onClose={() => isRunning || review.approval?.asking || onClose()}
      closeOnClickOutside={false}
      trapFocus={!review.approval?.asking}
      classNames={{ title: classes.dialogTitle, body: classes.dialogBody }}
      onKeyDown={getHotkeyHandler([['mod+Enter', () => review.apply()]])}
    >
      <PlanView
        review={review}
        selection={selection}
        onSelect={setSelection}
        done={<Button onClick={onClose}>Done</Button>}
      />
    </Modal>
  );
}
