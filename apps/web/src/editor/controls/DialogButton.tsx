import { Modal } from '@mantine/core';
import type { TablerIcon } from '@tabler/icons-react';
import { useRef, useState, type ReactNode } from 'react';
import { ToolButton } from './ToolButton.tsx';

interface Props {
  icon: TablerIcon;
  label: string;
  title: string;
  onInsert: (text: string) => void;
  children: (insert: (text: string) => void) => ReactNode;
}

/** A toolbar button whose dialog ends in text for the editor. */
export function DialogButton({ icon, label, title, onInsert, children }: Props) {
  const [opened, setOpened] = useState(false);
  const button = useRef<HTMLButtonElement>(null);

  function cancel() {
    setOpened(false);
    button.current?.focus();
  }

  function insert(text: string) {
    setOpened(false);
    onInsert(text);
  }

  return (
    <>
      <ToolButton ref={button} icon={icon} aria-haspopup="dialog" onClick={() => setOpened(true)}>
        {label}
      </ToolButton>
      {/* After an insertion, the focus belongs to the editor. */}
      <Modal opened={opened} onClose={cancel} title={title} returnFocus={false}>
        {children(insert)}
      </Modal>
    </>
  );
}
