import type { TemplateDetail } from '@fieldwork/api';
import { useQuery } from '@tanstack/react-query';
import { Redirect, Route, Switch } from 'wouter';
import { getJson, problemOf } from '../api/client.ts';
import { Failure } from '../ownership/Failure.tsx';
import { Loading, useTargetHref } from '../shell/index.ts';
import { Page } from '../shell/Page.tsx';
import { CatalogueScreen } from './CatalogueScreen.tsx';
import { TemplateScreen } from './TemplateScreen.tsx';

function TemplateGate({ name }: { name: string }) {
  const href = useTargetHref();
  const { data, error, refetch } = useQuery({
    queryKey: ['template', name],
    queryFn: ({ signal }) =>
      getJson<TemplateDetail>(`/templates/${encodeURIComponent(name)}`, { signal }),
  });
  // The form's values fit one version of one template.
  if (data) return <TemplateScreen key={`${name}\n${data.source}`} detail={data} />;
  return (
    <Page trail={[{ title: 'Templates', href: href('/templates') }]} title={name}>
      {error ? (
        <Failure problem={problemOf(error)} onRetry={() => void refetch()} />
      ) : (
        <Loading label="Loading the template…" />
      )}
    </Page>
  );
}

export default function TemplateRoutes() {
  const href = useTargetHref();
  return (
    <Switch>
      <Route path="/" component={CatalogueScreen} />
      <Route path="/:name">{({ name }) => <TemplateGate name={name} />}</Route>
      <Redirect to={href('/templates')} replace />
    </Switch>
  );
}
