import * as fs from 'node:fs';
import { dirname } from 'node:path';
import { writeFile } from '../../../lib/sources/editing/write-file';
import { file } from '../../cli/harness';

jest.mock('node:fs', () => {
  const real = jest.requireActual('node:fs');
  return { ...real, chownSync: jest.fn(real.chownSync) };
});

test('a file keeps its owner', () => {
  const path = file('before');
  // Only root can make a file that is somebody else's.
  if (process.getuid?.() === 0) fs.chownSync(path, 1234, 5678);
  const { uid, gid } = fs.statSync(path);
  writeFile(path, Buffer.from('after'));
  expect(fs.chownSync).toHaveBeenLastCalledWith(expect.stringContaining('.tmp'), uid, gid);
  expect(fs.statSync(path)).toMatchObject({ uid, gid, size: 5 });
});

test('one that cannot be given back to its owner is written in place', () => {
  const path = file('before');
  const { ino } = fs.statSync(path);
  jest.mocked(fs.chownSync).mockImplementationOnce(() => {
    throw new Error('EPERM');
  });
  writeFile(path, Buffer.from('after'));
  expect(fs.statSync(path)).toMatchObject({ ino, size: 5 });
  expect(fs.readdirSync(dirname(path))).toHaveLength(1);
});
