import { useEffect, useState } from 'react';
import { ask, latestOnly } from './analyser.ts';
import type { Analysis } from './types.ts';

const NOTHING: Analysis = { text: '', documents: [], diagnostics: [], readable: true, hints: [] };
const FAILED: Analysis = {
  ...NOTHING,
  readable: false,
  diagnostics: [
    {
      severity: 'error',
      code: 'reader-failed',
      message:
        'This page could not read the text. Check that Fieldwork is running, then edit the text to try again, or copy it and reload.',
    },
  ],
};
const PAUSE_MS = 120;
/** A long text keeps the worker busy for longer, so it waits for a longer pause. */
const CHARACTERS_PER_MS = 10_000;

export function useAnalysis(text: string, cluster: string): Analysis {
  const [analysis, setAnalysis] = useState(NOTHING);
  const [enqueue] = useState(() => latestOnly((job: () => Promise<void>) => job()));

  useEffect(() => {
    let current = true;
    async function addHints() {
      const hints = await ask((worker) => worker.check(cluster));
      if (current) setAnalysis((read) => (read.text === text ? { ...read, hints } : read));
    }
    async function analyse() {
      const read = await ask((worker) => worker.read(text)).catch(() => FAILED);
      if (!current) return;
      setAnalysis({ ...read, text, hints: [] });
      // Not awaited: a slow cluster must not hold up the next reading.
      if (read !== FAILED) void addHints();
    }
    const timer = setTimeout(() => enqueue(analyse), PAUSE_MS + text.length / CHARACTERS_PER_MS);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [text, cluster, enqueue]);

  return analysis;
}
