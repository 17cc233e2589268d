"""Random damage to bytes of any kind."""

# Edges of bytes and of codings, separators in names, and opcodes with rules of their own.
_TELLING = b"\0\0\1\2\3\x7f\x80\xbf\xc0\xc4\xfc\xfe\xff$$-./;<L[()0JD*\xaa\xab\xb7\xb9\xbb"
_RUNS = [b"\xff\xff", b"\0\0", b"\x7f\xff\xff\xff", b"\x80\0\0\0", b"\xff\xfc\xfc\xfc\xfc"]


def damaged(seed, random):
    data = bytearray(seed)
    for _ in range(random.choice([1, 1, 1, 2, 2, 3, 6])):
        if data:
            _damage(data, random)
    return bytes(data)


def _damage(data, random):
    """Most changes keep the length, so that a parser gets past them and they reach deep."""
    at, other = random.randrange(len(data)), random.randrange(len(data))
    size = random.choice([1, 2, 2, 4, 8, 24])
    match random.randrange(16):
        case 0 | 1 | 2 | 3:
            data[at] = data[at] + random.choice([-3, -2, -1, -1, 1, 1, 2, 3]) & 0xFF
        case 4 | 5:
            data[at] ^= 1 << random.randrange(8)
        case 6 | 7:
            data[at] = random.randrange(256)
        case 8 | 9 | 10:
            data[at] = random.choice(_TELLING)
        case 11 | 12:
            _overwrite(data, at, data[other : other + size])
        case 13:
            _overwrite(data, at, random.choice(_RUNS))
        case 14:
            data[at:at] = data[other : other + size]
        case 15:
            del data[at : at + size]


def _overwrite(data, at, piece):
    data[at : at + len(piece)] = piece
