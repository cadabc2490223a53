// Read and write ZIP files with fflate. Its own reader tests no checksum, so a damaged file could be
// restored over good work. That is why the directory is listed here.

import "./fflate-0.8.4.min.js";

const { inflateSync, ZipPassThrough, zipSync } = globalThis.fflate;
const [CENTRAL, END] = [0x02014b50, 0x06054b50];
const [STORED, DEFLATED] = [0, 8];
const [ENCRYPTED, UNIX] = [0x1, 3];
const UNIX_TIME = 0x5455; // The extra field with a time that does not depend on the time zone.
const EARLIEST = +new Date(1980, 0, 1); // That a ZIP can hold.
const CP437_LETTERS = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑ"; // From 0x80, in Windows's ZIPs.

// Its message follows the file's name.
export class ZipError extends Error {}

const damaged = () => new ZipError("is cut off or damaged. Try another copy of it.");
const unusual = () => new ZipError("is packed in an unusual way. Unpack it, and zip it again.");
const view = async (blob) => new DataView(await blob.arrayBuffer());
const bytesOf = async (blob) => new Uint8Array(await blob.arrayBuffer());

// `files` have a `path`, a `blob` and a `time` in milliseconds. A folder's path ends in a slash.
export async function writeZip(files) {
  const members = {};
  for (const { path, blob, time } of files) {
    const stamp = Uint8Array.of(1, 0, 0, 0, 0);
    new DataView(stamp.buffer).setUint32(1, time / 1000, true);
    const mode = path.endsWith("/") ? 0o040755 : 0o100644;
    const times = { mtime: Math.max(time, EARLIEST), extra: { [UNIX_TIME]: stamp } };
    members[path] = [await bytesOf(blob), { ...times, os: UNIX, attrs: mode << 16 }];
  }
  return new Blob([zipSync(members)], { type: "application/zip" });
}

// Return each entry's `path`, `size` and `time`, and a function to `read` it as a Blob.
export async function readZip(file) {
  const tail = await view(file.slice(-22 - 0xffff));
  let end = tail.byteLength - 22;
  while (end >= 0 && tail.getUint32(end, true) !== END) end--;
  if (end < 0) {
    if ((await file.slice(0, 2).text()) === "PK") throw damaged();
    throw new ZipError("is not a ZIP file. Choose the one that “Download my work” gave you.");
  }
  const [size, start] = [tail.getUint32(end + 12, true), tail.getUint32(end + 16, true)];
  if (start === 0xffffffff) throw unusual();
  const listing = await view(file.slice(start, start + size));
  try {
    return [...entries(file, listing, tail.getUint16(end + 10, true))];
  } catch (error) {
    throw error instanceof RangeError ? damaged() : error;
  }
}

function* entries(file, listing, count) {
  let at = 0;
  const short = (offset) => listing.getUint16(at + offset, true);
  const long = (offset) => listing.getUint32(at + offset, true);
  for (; count > 0; count--, at += 46 + short(28) + short(30) + short(32)) {
    if (long(0) !== CENTRAL) throw damaged();
    if (short(8) & ENCRYPTED) throw new ZipError("is locked with a password.");
    const [method, crc, packed, size, start] = [short(10), ...[16, 20, 24, 42].map(long)];
    const isZip64 = [packed, size, start].includes(0xffffffff);
    if (isZip64 || ![STORED, DEFLATED].includes(method)) throw unusual();
    let time = fromDosTime(long(12));
    const extras = 46 + short(28);
    for (let field = extras; field + 9 <= extras + short(30); field += 4 + short(field + 2)) {
      if (short(field) === UNIX_TIME && short(field + 4) & 1) time = 1000 * long(field + 5);
    }
    const path = decodeName(new Uint8Array(listing.buffer, at + 46, short(28)));
    const read = () =>
      unpack(file, { method, crc, packed, size, start }).catch(() => Promise.reject(damaged()));
    yield { path, size, time, read };
  }
}

async function unpack(file, { method, crc, packed, size, start }) {
  const header = await view(file.slice(start, start + 30));
  const from = start + 30 + header.getUint16(26, true) + header.getUint16(28, true);
  const data = await bytesOf(file.slice(from, from + packed));
  const plain = method === STORED ? data : inflateSync(data, { out: new Uint8Array(size) });
  if (plain.length !== size || checksum(plain) !== crc) throw damaged();
  return new Blob([plain]);
}

function checksum(bytes) {
  const entry = Object.assign(new ZipPassThrough(""), { ondata() {} });
  entry.push(bytes, true);
  return entry.crc >>> 0;
}

// macOS writes UTF-8 without the flag that says so.
function decodeName(bytes) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes).normalize();
  } catch {
    const letter = (byte) => (byte < 128 ? String.fromCharCode(byte) : CP437_LETTERS[byte - 128]);
    return Array.from(bytes, (byte) => letter(byte) ?? "_").join("");
  }
}

function fromDosTime(bits) {
  const part = (shift, width) => (bits >>> shift) % 2 ** width;
  const day = [1980 + part(25, 7), part(21, 4) - 1, part(16, 5)];
  return +new Date(...day, part(11, 5), part(5, 6), 2 * part(0, 5));
}
