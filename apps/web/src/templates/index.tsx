import { Code } from '@mantine/core';
import { IconChevronRight, IconPackageImport, IconSearch, IconTemplate } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Redirect, Route, Switch, useLocation } from 'wouter';
import { fieldwork } from '../api/client.ts';
import { useUrlState, useWorkspace, useWorkspaceHref } from '../session/index.ts';
import { LinkRow, Page, Pending, Placeholder, SearchInput, Tag } from '../ui/index.ts';
import { ChartMenu } from './charts/ChartMenu.tsx';
import { CatalogueChart, ReopenedRelease, UploadedChart } from './charts/loaders.tsx';
import { UPLOAD_PATH } from './charts/upload.ts';
import { useCatalogue, useSavedValues } from './queries.ts';
import classes from './templates.module.css';
import { TemplateScreen } from './TemplateScreen.tsx';

function CatalogueScreen() {
  const href = useWorkspaceHref();
  const [search, setSearch] = useState('');
  const [, navigate] = useLocation();
  const { data, error, refetch } = useCatalogue();

  function content() {
    if (error || !data) return <Pending query={{ error, refetch }} label="Listing templates…" />;
    const entries = [
      ...data.templates.map((each) => ({
        ...each,
        path: '',
        icon: IconTemplate,
        tags: each.kinds,
      })),
      ...data.charts.map((each) => {
        const tags = [`Helm chart ${each.chart} ${each.version}`];
        return { ...each, path: '/charts', icon: IconPackageImport, tags };
      }),
    ].toSorted((a, b) => a.title.localeCompare(b.title, 'en'));
    if (entries.length === 0) {
      return (
        <Placeholder icon={IconTemplate} title="No templates yet">
          The folder that the server’s <Code>templates</Code> setting names is empty.
        </Placeholder>
      );
    }
    const words = search.toLowerCase().split(/\s+/);
    const found = entries.filter(({ name, title, description, tags }) => {
      const text = [name, title, description, ...tags].join(' ').toLowerCase();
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
        {found.map(({ name, title, description, path, icon, tags }) => (
          <LinkRow
            key={name}
            href={href(`/templates${path}/${encodeURIComponent(name)}`)}
            icon={icon}
            title={title}
            caption={description}
            end={<IconChevronRight size={16} aria-hidden />}
          >
            <div className={classes.kinds}>
              {tags.map((tag) => (
                <Tag key={tag}>{tag}</Tag>
              ))}
            </div>
          </LinkRow>
        ))}
      </div>
    );
  }

  const searchBox = (
    <SearchInput
      type="search"
      label="Search templates"
      w={240}
      value={search}
      onChange={(event) => setSearch(event.currentTarget.value)}
    />
  );
  const actions = (
    <>
      {searchBox}
      <ChartMenu label="Open a chart" onOpened={() => navigate(href(UPLOAD_PATH))} />
    </>
  );
  return (
    <Page title="Templates" actions={actions}>
      {content()}
    </Page>
  );
}

function TemplateLoader({ name }: { name: string }) {
  const { cluster, namespace } = useWorkspace();
  const href = useWorkspaceHref();
  const bundle = useUrlState()[0].get('bundle') || undefined;
  const saved = useSavedValues('bundle', bundle);
  const { data, ...query } = useQuery({
    queryKey: ['template', name],
    queryFn: ({ signal }) => fieldwork.getTemplate({ template: name }, { signal }),
    staleTime: 0,
  });
  const origin = saved.data?.source.name;
  if (origin !== undefined && origin !== name) {
    return <Redirect to={href(`/templates/${encodeURIComponent(origin)}`, { bundle })} replace />;
  }
  const reopened = bundle && saved.data ? { ...saved.data, name: bundle } : undefined;
  if (data && (reopened || !bundle)) {
    // The form's values fit one version of one template, and one bundle.
    const key = JSON.stringify([name, data.source, bundle && [cluster.name, namespace, bundle]]);
    return <TemplateScreen key={key} detail={data} reopened={reopened} />;
  }
  const start = bundle
    ? { title: 'Bundles', href: href('/bundles') }
    : { title: 'Templates', href: href('/templates') };
  return (
    <Page trail={[start]} title={name}>
      <Pending query={data ? saved : query} label="Loading the template…" />
    </Page>
  );
}

export default function TemplateRoutes() {
  const href = useWorkspaceHref();
  return (
    <Switch>
      <Route path="/" component={CatalogueScreen} />
      <Route path="/charts/:name">{({ name }) => <CatalogueChart name={name} />}</Route>
      <Route path="/releases/:name">{({ name }) => <ReopenedRelease name={name} />}</Route>
      <Route path="/upload/chart" component={UploadedChart} />
      <Route path="/:name">{({ name }) => <TemplateLoader name={name} />}</Route>
      <Redirect to={href('/templates')} replace />
    </Switch>
  );
}
