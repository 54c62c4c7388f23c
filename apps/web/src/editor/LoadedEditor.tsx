import { useComputedColorScheme } from '@mantine/core';
import { useEffect, useEffectEvent, useLayoutEffect, useMemo, useRef, useState } from 'react';
import classes from './editor.module.css';
import { mergeDiagnostics } from './mergeDiagnostics.ts';
import { EditorSession } from './monaco/session.ts';
import { setColorScheme } from './monaco/theme.ts';
import { StatusBar } from './StatusBar.tsx';
import type { EditorHandle, EditorProps } from './types.ts';

interface Props extends Omit<EditorProps, 'ref'> {
  onReady: (editor: EditorHandle | undefined) => void;
}

export default function LoadedEditor(props: Props) {
  const { value, analysis, diagnostics, ownerMarks, children, onReady } = props;
  const container = useRef<HTMLDivElement>(null);
  const [session, setSession] = useState<EditorSession>();
  const scheme = useComputedColorScheme('light', { getInitialValueInEffect: false });
  const latest = useEffectEvent(() => props);

  useLayoutEffect(() => setColorScheme(scheme), [scheme]);

  useEffect(() => {
    const created = new EditorSession(container.current!, latest().value, {
      cluster: () => latest().cluster,
      onChange: (text) => latest().onChange(text),
      onCursorLine: (line) => latest().onCursorLine?.(line),
      onSubmit: () => latest().onSubmit?.(),
    });
    setSession(created);
    return () => created.dispose();
  }, []);

  useLayoutEffect(() => session?.setText(value), [session, value]);

  useEffect(() => {
    onReady(session);
    return () => onReady(undefined);
  }, [session, onReady]);

  // Until the analysis catches up, the marks already there move with the text.
  const isCurrent = analysis.text === value;
  const problems = useMemo(
    () => mergeDiagnostics(analysis, diagnostics ?? []),
    [analysis, diagnostics],
  );
  useEffect(() => {
    if (isCurrent) session?.showProblems(problems);
  }, [session, isCurrent, problems]);
  useEffect(() => {
    if (isCurrent) session?.showOwners(ownerMarks ?? []);
  }, [session, isCurrent, ownerMarks]);

  return (
    <div className={classes['root']}>
      <div className={classes['stage']}>
        <div ref={container} className={classes['monaco']} />
        {value === '' && children}
      </div>
      <StatusBar
        value={value}
        problems={problems}
        onNextProblem={() => session?.nextProblem()}
        onKeepAll={() => session?.keepAllWithheld()}
      />
    </div>
  );
}
