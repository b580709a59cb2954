import { expect, onTestFinished } from 'vitest';
import { openShop } from './shop.ts';

export async function shopForTest(options) {
  const shop = await openShop(options);
  onTestFinished(() => shop.close());
  return shop;
}

export async function expectRefusal(call, code, message = /./) {
  await expect(call).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
}
