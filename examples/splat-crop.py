#!/usr/bin/env python3
"""A stage of your own, after impasto-stream(5): keep the points that lie in a box.

usage: splat-convert scan.ply | splat-crop.py X0,Y0,Z0 X1,Y1,Z1 | splat-cluster | ..."""
import struct
import sys
import zlib
from collections.abc import Iterator

MAGIC = b"\x89IMPASTO" + struct.pack("<I", 1)
SPLAT = struct.Struct("<3f16s")  # a position, and the rest
source, sink = sys.stdin.buffer, sys.stdout.buffer


def chunks() -> Iterator[tuple[bytes, bytes]]:
    """Each chunk's tag and payload. The end mark comes only if all before it was sound."""
    if source.read(12) != MAGIC:
        sys.exit("splat-crop.py: this is not an Impasto stream of version 1")
    index, tag = 0, b""
    while tag != b"END ":
        header = source.read(24)
        tag, place, codec, _, stored, crc = struct.unpack("<4s5I", header.ljust(24))
        data = source.read(min(stored, 64 << 20))
        if place != index or crc != zlib.crc32(header[:20], zlib.crc32(data)):
            sys.exit("splat-crop.py: the stream is cut short or damaged")
        if tag == b"END " and source.read(1):
            sys.exit("splat-crop.py: more follows the stream's end")
        if codec == 1:
            sys.exit("splat-crop.py: Python has no LZ4; make the stream with -z zlib, or no -z")
        yield tag, zlib.decompress(data) if codec else data
        index += 1


if len(sys.argv) != 3 or any(corner.count(",") != 2 for corner in sys.argv[1:]):
    sys.exit(__doc__)
sink.write(MAGIC)
for index, (tag, data) in enumerate(chunks()):
    if tag == b"HEAD":
        if struct.unpack_from("<I", data) != (2,):
            sys.exit("splat-crop.py: this stream does not hold points")
        origin, box = struct.unpack_from("<3d", data, 16), struct.unpack_from("<6f", data, 48)
        low, high = ([float(x) - o for x, o in zip(c.split(","), origin)] for c in sys.argv[1:])
        held = (min(max(side, low[i % 3]), high[i % 3]) for i, side in enumerate(box))
        data = data[:48] + struct.pack("<6f", *held) + data[72:]
        data += f"splat-crop.py {sys.argv[1]} {sys.argv[2]}\n".encode()
    elif tag == b"PNTS":
        data = b"".join(SPLAT.pack(*splat) for splat in SPLAT.iter_unpack(data)
                        if all(a <= x <= b for a, x, b in zip(low, splat, high)))
    header = struct.pack("<4s4I", tag, index, 0, len(data), len(data))
    sink.write(header + struct.pack("<I", zlib.crc32(header, zlib.crc32(data))) + data)
