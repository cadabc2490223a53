// Read and write ZIP files. The browser does the compression and the checksums: a gzip file is
// ten bytes, the deflate stream that a ZIP holds, and then the same CRC-32 and size.

const [LOCAL, CENTRAL, END] = [0x04034b50, 0x02014b50, 0x06054b50];
const [STORED, DEFLATED] = [0, 8];
const [ENCRYPTED, UTF8_NAME] = [0x1, 0x800];
const UNIX_TIME = 0x5455; // The extra field with a time that does not depend on the time zone.
const GZIP_HEADER = new Uint8Array([0x1f, 0x8b, DEFLATED, 0, 0, 0, 0, 0, 0, 0]);
const CP437_LETTERS = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑ"; // From 0x80, in Windows's ZIPs.

// Its message follows the file's name.
export class ZipError extends Error {}

const damaged = () => new ZipError("is cut off or damaged. Try another copy of it.");
const unusual = () => new ZipError("is packed in an unusual way. Unpack it, and zip it again.");
const view = async (blob) => new DataView(await blob.arrayBuffer());

// Little-endian numbers, of as many bytes as each digit of `widths` says.
function numbers(widths, ...values) {
  const bytes = (width, index) => Array.from({ length: +width }, (_, n) => values[index] >> (8 * n));
  return new Uint8Array([...widths].flatMap(bytes));
}

async function deflate(blob) {
  const gzip = await new Response(blob.stream().pipeThrough(new CompressionStream("gzip"))).blob();
  const crc = (await view(gzip.slice(-8))).getUint32(0, true);
  return { packed: gzip.slice(GZIP_HEADER.length, -8), crc };
}

// `files` have a `path`, a `blob` and a `time` in milliseconds. A folder's path ends in a slash.
export async function writeZip(files) {
  const [body, directory] = [[], []];
  let offset = 0;
  for (const { path, blob, time } of files) {
    const name = new TextEncoder().encode(path);
    const { packed, crc } = blob.size ? await deflate(blob) : { packed: blob, crc: 0 };
    const extra = numbers("2214", UNIX_TIME, 5, 1, Math.floor(time / 1000));
    const about = new Blob([
      numbers("2224", 20, UTF8_NAME, blob.size ? DEFLATED : STORED, toDosTime(new Date(time))),
      numbers("44422", crc, packed.size, blob.size, name.length, extra.length),
    ]);
    const mode = path.endsWith("/") ? 0o040755 : 0o100644;
    const place = numbers("22244", 0, 0, 0, mode << 16, offset);
    directory.push(numbers("411", CENTRAL, 20, 3 /* Unix */), about, place, name, extra);
    body.push(new Blob([numbers("4", LOCAL), about, name, extra, packed]));
    offset += body.at(-1).size;
  }
  const listing = new Blob(directory);
  const end = numbers("42222442", END, 0, 0, files.length, files.length, listing.size, offset, 0);
  return new Blob([...body, listing, end], { type: "application/zip" });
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
  const data = file.slice(from, from + packed);
  if (method === STORED) {
    if (data.size !== size || (await deflate(data)).crc !== crc) throw damaged();
    return data;
  }
  let left = size;
  const atMostItsSize = new TransformStream({
    transform: (chunk, out) => ((left -= chunk.length) < 0 ? out.error() : out.enqueue(chunk)),
  });
  const gzip = new Blob([GZIP_HEADER, data, numbers("44", crc, size)]).stream();
  const plain = gzip.pipeThrough(new DecompressionStream("gzip")).pipeThrough(atMostItsSize);
  return new Response(plain).blob();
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

function toDosTime(date) {
  const year = Math.max(date.getFullYear() - 1980, 0);
  const day = (year << 9) | ((date.getMonth() + 1) << 5) | date.getDate();
  return (day << 16) | (date.getHours() << 11) | (date.getMinutes() << 5) | (date.getSeconds() >> 1);
}

function fromDosTime(bits) {
  const part = (shift, width) => (bits >>> shift) % 2 ** width;
  const day = [1980 + part(25, 7), part(21, 4) - 1, part(16, 5)];
  return +new Date(...day, part(11, 5), part(5, 6), 2 * part(0, 5));
}
