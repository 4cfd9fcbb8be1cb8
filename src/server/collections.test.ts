import { expect, test } from 'vitest';
import { Collections } from './collections.ts';

function tenants() {
  const open = new Set();
  let opened = 0;
  const indexOf = (name) => {
    open.add(name);
    opened++;
    return {
      count: async () => ({ passages: Number(name.startsWith('tenant')) }),
      close: async () => void open.delete(name),
    };
  };
  const collections = new Collections({
    main: indexOf('default'),
    name: 'default',
    open: async (name) => indexOf(name),
  });
  return { collections, open, opened: () => opened };
}

test('an unknown name leaves nothing open', async () => {
  const { collections, open } = tenants();
  for (let i = 0; i < 100; i++)
    await expect(collections.lease(`nobody ${i}`)).rejects.toMatchObject({ code: 'NOT_FOUND' });
  expect([...open]).toEqual(['default']);
});

test('requests share an open collection', async () => {
  const { collections, opened } = tenants();
  const [first, second] = await Promise.all([collections.lease('tenant'), collections.lease('tenant')]);
  expect(first.index).toBe(second.index);
  expect(opened()).toBe(2);
});

test('the least recently used are closed, but never one in use', async () => {
  const { collections, open } = tenants();
  await collections.lease('tenant in use');
  for (let i = 0; i < 100; i++) await (await collections.lease(`tenant ${i}`)).release();
  expect(open.size).toBe(33);
  expect(['tenant in use', 'tenant 99', 'tenant 0'].map((name) => open.has(name))).toEqual([true, true, false]);
  await collections.close();
  expect(open.size).toBe(0);
});
