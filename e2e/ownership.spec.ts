import { editorText, expect, expectAccessible, paste, test } from './support/fixtures.ts';
import { blameLine, deployment, objectUrl, ownerOf, seedShop } from './ownership/helpers.ts';

const WEB = objectUrl('apps/v1', 'Deployment', 'web');
const IMAGE = '.spec.template.spec.containers[name="web"].image';

test('one apply takes the image and leaves replicas, and the blame agrees', async ({
  page,
  open,
  cluster,
  namespace,
}) => {
  const shop = await seedShop(cluster, namespace);
  await open('/');
  await paste(page, deployment({ replicas: 2, image: 'web:3' }));
  const choose = (field, name) =>
    page.getByRole('group', { name: field, exact: true }).getByRole('button', { name }).click();
  await choose('.spec.replicas', 'Leave');
  await choose(IMAGE, 'Take');
  await page.getByRole('button', { name: /^Apply 1 change/ }).click();
  await expect(page.getByRole('button', { name: 'Preview again' })).toBeVisible();

  const live = await shop.read();
  expect(live.spec.replicas).toBe(3);
  expect(live.spec.template.spec.containers[0].image).toBe('web:3');
  expect(ownerOf(live, 'f:spec', 'f:replicas')).toEqual(['kube-controller-manager']);
  const container = ['f:spec', 'f:template', 'f:spec', 'f:containers', 'k:{"name":"web"}'];
  expect(ownerOf(live, ...container, 'f:image')).toEqual(['fieldwork']);

  await page.getByRole('link', { name: 'Ownership', exact: true }).click();
  await page
    .getByRole('row', { name: /^Deployment web/ })
    .getByRole('link', { name: 'web', exact: true })
    .click();
  await expect(blameLine(page, 'kube-controller-manager/scale', 'replicas: 3')).toBeVisible();
  await expect(blameLine(page, 'fieldwork', 'image: web:3')).toBeVisible();
  await expect(page.getByRole('region', { name: 'Managers' })).not.toContainText('kubectl-edit');
});

for (const [action, holder] of [
  ['Transfer…', 'horizontal-pod-autoscaler'],
  ['Stop managing…', 'fieldwork-unmanaged'],
]) {
  test(`replicas go to ${holder} and leave the manifest, and never fall to 1`, async ({
    page,
    open,
    cluster,
    namespace,
  }) => {
    const shop = await seedShop(cluster, namespace, { contested: false });
    const before = await shop.read();
    await open(WEB);
    await blameLine(page, 'fieldwork', 'replicas: 2').click();
    await page.getByRole('button', { name: action }).click();
    const dialog = page.getByRole('dialog');
    await expect(dialog.getByRole('listitem')).toHaveText(['.spec.replicas']);
    if (action === 'Transfer…') await dialog.getByLabel('To', { exact: true }).fill(holder);
    await expectAccessible(page);
    await dialog.getByRole('button', { name: 'Preview' }).click();
    const apply = dialog.getByRole('button', { name: /^Apply 1 change/ });
    await expect(apply).toBeEnabled();
    expect(ownerOf(await shop.read(), 'f:spec', 'f:replicas')).toEqual(['fieldwork']);
    await expectAccessible(page);
    await apply.click();
    await dialog.getByRole('button', { name: 'Done' }).click();
    await expect(blameLine(page, holder, 'replicas: 2')).toBeVisible();

    await page.getByRole('link', { name: 'Apply', exact: true }).click();
    await paste(page, deployment({ image: 'web:2' }));
    await page.getByRole('button', { name: /^Apply 1 change/ }).click();
    await expect(page.getByRole('button', { name: 'Preview again' })).toBeVisible();

    const after = await shop.read();
    expect(after.spec.template.spec.containers[0].image).toBe('web:2');
    expect(after.spec.replicas).toBe(2);
    // Every change to the spec moves the generation, so the image's was the only one.
    expect(after.metadata.generation).toBe(before.metadata.generation + 1);
    expect(ownerOf(after, 'f:spec', 'f:replicas')).toEqual([holder]);
  });
}

test('the blame is read, filtered, folded and searched by keyboard and pointer', async ({
  page,
  open,
  cluster,
  namespace,
}) => {
  await seedShop(cluster, namespace);
  await open(WEB);
  await blameLine(page, 'kubectl-edit', 'image: web:edited').hover();
  await expect(page.getByRole('tooltip')).toContainText(/kubectl-edit.*Update.*\d{4}-\d\d-\d\dT/);
  await expect(blameLine(page, 'fieldwork', 'selector:')).toContainText('atomic');
  await expect(blameLine(page, 'no owner', 'imagePullPolicy')).toBeVisible();
  await page.mouse.move(0, 0);

  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.type('REPLICAS: 3');
  const details = page.getByRole('region', { name: 'Field details' });
  await expect(details).toContainText(/\.spec\.replicas.*kube-controller-manager.*Update.*scale/);
  await expectAccessible(page);

  await page.getByRole('tree').press('ArrowLeft');
  await page.keyboard.press('ArrowLeft');
  await expect(page.getByRole('treeitem', { expanded: false })).toContainText(
    /spec:\d+ more lines/,
  );
  await page.getByLabel('Find in the object').fill('web:edited');
  await expect(details).toContainText(IMAGE);
  await expect(blameLine(page, 'kubectl-edit', 'image: web:edited')).toBeVisible();

  await page.getByRole('button', { name: /^kubectl-edit/ }).click();
  await page.reload();
  await expect(page.getByRole('treeitem')).toHaveText([
    /spec:/,
    /template:/,
    /spec:/,
    /containers:/,
    /name: web/,
    /image:/,
  ]);
  await expectAccessible(page);
});

test('several fields are selected, and a manager is retired', async ({
  page,
  open,
  cluster,
  namespace,
}) => {
  const shop = await seedShop(cluster, namespace);
  await open(WEB);
  await blameLine(page, 'fieldwork', 'matchLabels:').click();
  await page.keyboard.press('Space');
  await blameLine(page, 'kubectl-edit', 'image:').click({ modifiers: ['ControlOrMeta'] });
  await page.getByRole('button', { name: 'Transfer…' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('listitem')).toHaveText(['.spec.selector']);
  await dialog.getByRole('radio', { name: 'kubectl-edit' }).check();
  await expect(dialog.getByRole('listitem')).toHaveText([IMAGE]);
  await dialog.getByRole('button', { name: 'kube-controller-manager' }).click();
  await expect(dialog.getByLabel('To', { exact: true })).toHaveValue('kube-controller-manager');
  await dialog.getByRole('button', { name: 'Cancel' }).click();

  const before = await shop.read();
  await page.getByRole('button', { name: 'Actions for kubectl-edit' }).click();
  await page.getByRole('menuitem', { name: /Retire/ }).click();
  await dialog.getByRole('button', { name: 'Preview' }).click();
  await dialog.getByRole('button', { name: /^Apply 1 change/ }).click();
  await dialog.getByRole('button', { name: 'Done' }).click();
  await expect(blameLine(page, 'fieldwork', 'image: web:edited')).toBeVisible();
  const after = await shop.read();
  expect(after.spec).toEqual(before.spec);
  expect(after.metadata.managedFields.map(({ manager }) => manager)).not.toContain('kubectl-edit');
});

test('the map drills down, and the object opens in the editor', async ({
  page,
  open,
  cluster,
  namespace,
}) => {
  await seedShop(cluster, namespace);
  await open(`${WEB}&view=map`);
  const map = page.getByRole('region', { name: 'Map of fields' });
  await map.getByRole('button', { name: /^template:/ }).click();
  await expect(map.getByRole('button', { name: /^replicas:/ })).toHaveCount(0);
  await map.getByRole('button', { name: 'image: kubectl-edit' }).click();
  await expect(page.getByRole('region', { name: 'Field details' })).toContainText(IMAGE);
  await page
    .getByRole('navigation', { name: 'Level' })
    .getByRole('button', { name: 'Deployment' })
    .click();
  await expect(map.getByRole('button', { name: 'selector: fieldwork, atomic' })).toBeVisible();
  await expectAccessible(page);

  await page.getByRole('button', { name: 'Open in editor' }).click();
  await expect.poll(() => editorText(page)).toContain('image: web:edited');
  expect(await editorText(page)).not.toMatch(/managedFields|status:|replicas:/);
});
