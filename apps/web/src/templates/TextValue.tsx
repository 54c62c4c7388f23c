import { KEEP_LIVE } from '@fieldwork/manifest';
import { ActionIcon, Textarea, TextInput, Tooltip } from '@mantine/core';
import { IconEye, IconEyeOff, IconPinned } from '@tabler/icons-react';
import { useState, type ClipboardEvent, type ReactNode } from 'react';
import classes from './templates.module.css';

interface Props {
  /** Names it where there is no label, and names its buttons. */
  name: string;
  id?: string;
  value: string;
  onChange: (value: string) => void;
  secret?: boolean;
  multiline?: boolean;
  label?: string;
  description?: string;
  placeholder?: string;
  required?: boolean;
  error?: ReactNode;
  inputMode?: 'decimal';
}

/** One text, masked if it is secret. It grows into a text area when lines are pasted into it. */
export function TextValue({ name, value, onChange, secret, multiline, ...rest }: Props) {
  const [isRevealed, setRevealed] = useState(false);
  const [hasGrown, setGrown] = useState(false);
  const isKept = !!secret && value === KEEP_LIVE;
  const isMasked = secret && !isRevealed;
  const isArea = multiline || hasGrown || value.includes('\n');

  // A one-line input would drop the line breaks of a certificate or a script.
  function keepLines(event: ClipboardEvent<HTMLInputElement>) {
    const pasted = event.clipboardData.getData('text').replaceAll('\r\n', '\n');
    if (!pasted.trim().includes('\n')) return;
    event.preventDefault();
    const { selectionStart, selectionEnd, value: shown } = event.currentTarget;
    onChange(shown.slice(0, selectionStart ?? 0) + pasted + shown.slice(selectionEnd ?? 0));
    setGrown(true);
  }

  const buttons = secret && (
    <>
      <Tooltip label="Keep the value that the Secret has in the cluster">
        <ActionIcon
          size="sm"
          variant={isKept ? 'light' : 'subtle'}
          color={isKept ? undefined : 'gray'}
          aria-label={`Keep the cluster’s ${name}`}
          aria-pressed={isKept}
          onClick={() => onChange(isKept ? '' : KEEP_LIVE)}
        >
          <IconPinned size={14} />
        </ActionIcon>
      </Tooltip>
      <ActionIcon
        size="sm"
        variant="subtle"
        color="gray"
        aria-label={`Reveal ${name}`}
        aria-pressed={isRevealed}
        onClick={() => setRevealed(!isRevealed)}
      >
        {isRevealed ? <IconEyeOff size={14} /> : <IconEye size={14} />}
      </ActionIcon>
    </>
  );
  const shared = {
    ...rest,
    size: 'xs',
    'aria-label': rest.label ? undefined : name,
    value: isKept ? '' : value,
    placeholder: isKept ? 'As in the cluster' : rest.placeholder,
    onChange: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
    // Browsers would remember the text, send it off to be checked, or fill in a saved password.
    autoComplete: secret ? 'new-password' : 'off',
    spellCheck: false,
    rightSection: buttons || undefined,
    rightSectionWidth: 52,
    rightSectionPointerEvents: 'all' as const,
  };
  if (!isArea)
    return <TextInput {...shared} type={isMasked ? 'password' : 'text'} onPaste={keepLines} />;
  return (
    <Textarea
      {...shared}
      autoComplete="off"
      autosize
      minRows={2}
      maxRows={8}
      // oxlint-disable-next-line jsx-a11y/no-autofocus -- It replaces the input that had the focus.
      autoFocus={hasGrown}
      classNames={{ input: isMasked ? classes.masked : undefined }}
    />
  );
}
