import type { TemplateList } from '@fieldwork/api';
import { Code, TextInput } from '@mantine/core';
import { IconChevronRight, IconSearch, IconTemplate } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { getJson, problemOf } from '../api/client.ts';
import { Failure } from '../ownership/Failure.tsx';
import { Tag } from '../ownership/Tag.tsx';
import { Loading, Placeholder, useTargetHref } from '../shell/index.ts';
import { LinkRow } from '../shell/LinkRow.tsx';
import { Page } from '../shell/Page.tsx';
import classes from './templates.module.css';

export function CatalogueScreen() {
  const href = useTargetHref();
  const [search, setSearch] = useState('');
  const { data, error, refetch } = useQuery({
    queryKey: ['templates'],
    queryFn: ({ signal }) => getJson<TemplateList>('/templates', { signal }),
  });

  function content() {
    if (error) return <Failure problem={problemOf(error)} onRetry={() => void refetch()} />;
    if (!data) return <Loading label="Listing templates…" />;
    if (data.templates.length === 0) {
      return (
        <Placeholder icon={IconTemplate} title="No templates yet">
          The folder that the server’s <Code>templates</Code> setting names is empty.
        </Placeholder>
      );
    }
    const words = search.toLowerCase().split(/\s+/);
    const found = data.templates.filter(({ name, title, description, kinds }) => {
      const text = [name, title, description, ...kinds].join(' ').toLowerCase();
      return words.every((word) => text.includes(word));
    });
    if (found.length === 0) {
      return (
        <Placeholder icon={IconSearch} title="No template matches">
          The search looks at titles, descriptions and kinds.
        </Placeholder>
      );
    }
    return (
      <div className={classes.catalogue}>
        {found.map(({ name, title, description, kinds }) => (
          <LinkRow
            key={name}
            href={href(`/templates/${encodeURIComponent(name)}`)}
            icon={IconTemplate}
            title={title}
            caption={description}
            end={<IconChevronRight size={16} aria-hidden />}
          >
            <div className={classes.kinds}>
              {kinds.map((kind) => (
                <Tag key={kind}>{kind}</Tag>
              ))}
            </div>
          </LinkRow>
        ))}
      </div>
    );
  }

  const searchBox = (
    <TextInput
      type="search"
      size="xs"
      w={240}
      aria-label="Search templates"
      placeholder="Search templates"
      leftSection={<IconSearch size={14} aria-hidden />}
      value={search}
      onChange={(event) => setSearch(event.currentTarget.value)}
    />
  );
  return (
    <Page title="Templates" actions={searchBox}>
      {content()}
    </Page>
  );
}
