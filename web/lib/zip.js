// Packs files into a zip. A whole game's saves are a fifth of their size in one, and so fit in one request.

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = byte & 1 ? 0xedb88320 ^ (byte >>> 1) : byte >>> 1;
  return byte;
});

/** @param {Uint8Array} bytes @returns {number} */
function crc32(bytes) {
  let crc = -1;
  for (const byte of bytes) crc = CRC_TABLE[(crc ^ byte) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

/** Little-endian numbers. @param {[size: number, value: number][]} fields @returns {Uint8Array<ArrayBuffer>} */
const record = (fields) =>
  Uint8Array.from(fields.flatMap(([size, value]) => [0, 8, 16, 24].slice(0, size).map((shift) => value >>> shift)));

/** The layout is that of PKWARE's APPNOTE.TXT, section 4.3. @param {HeldFile[]} files with distinct names @returns {Promise<ArrayBuffer>} */
export async function zipped(files) {
  /** @type {BlobPart[][]} */
  const [entries, directory] = [[], []];
  let offset = 0;
  for (const file of files) {
    const name = new TextEncoder().encode(file.name);
    const stream = new Blob([file.bytes]).stream().pipeThrough(new CompressionStream("deflate-raw"));
    const packed = await new Response(stream).arrayBuffer();
    const described = record([
      [2, 20], // the version that can read it
      [2, 1 << 11], // its name is in UTF-8
      [2, 8], // it is deflated
      [4, 0x21 << 16], // 1 January 1980
      [4, crc32(new Uint8Array(file.bytes))],
      [4, packed.byteLength],
      [4, file.bytes.byteLength],
      [2, name.length],
      [2, 0],
    ]);
    entries.push(record([[4, 0x04034b50]]), described, name, packed);
    directory.push(record([[4, 0x02014b50]]), record([[2, 20]]), described, new Uint8Array(10));
    directory.push(record([[4, offset]]), name);
    offset += 4 + described.length + name.length + packed.byteLength;
  }
  const listing = new Blob(directory);
  const end = record([
    [4, 0x06054b50],
    [4, 0],
    [2, files.length],
    [2, files.length],
    [4, listing.size],
    [4, offset],
    [2, 0],
  ]);
  return new Blob([...entries, listing, end]).arrayBuffer();
}
