"""Seeded images: scenes of flat shapes under noise, and every kind of PNG and JPEG."""

import struct
import zlib
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms, ImageDraw

from peers.tensorfile import Array

# Each pass of an interlaced PNG: its first column and row, and its steps across and down.
_PASSES = ((0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2), (0, 1, 1, 2))
_GREY, _RGB, _PALETTE, _GREY_ALPHA, _RGB_ALPHA = 0, 2, 3, 4, 6
_BANDS = {_GREY: 1, _RGB: 3, _PALETTE: 1, _GREY_ALPHA: 2, _RGB_ALPHA: 4}
_DEPTHS = {_GREY: (1, 2, 4, 8, 16), _RGB: (8, 16), _PALETTE: (1, 2, 4, 8), _GREY_ALPHA: (8, 16), _RGB_ALPHA: (8, 16)}


def scene(seed: int, width: int, height: int) -> Image.Image:
    random = np.random.default_rng(seed)
    image = Image.fromarray(random.integers(0, 256, (4, 4, 3), dtype=np.uint8)).resize((width, height))
    draw = ImageDraw.Draw(image)
    for _ in range(12):
        left, top, across, down = random.random(4) * (width, height, width / 2, height / 2)
        draw.ellipse((left, top, left + across, top + down), fill=tuple(random.integers(0, 256, 3).tolist()))
    noisy = np.asarray(image) + random.integers(-4, 5, (height, width, 3))
    return Image.fromarray(noisy.clip(0, 255).astype(np.uint8))


def write_kinds(folder: Path) -> None:
    """Those whose names start with `refused` have no faithful RGB form."""
    random = np.random.default_rng(0)
    for colour, depths in _DEPTHS.items():
        for depth in depths:
            samples = random.integers(0, 2**depth, (23, 37, _BANDS[colour]))
            chunks = [(b"gAMA", struct.pack(">I", 100_000))]
            if colour == _PALETTE:
                chunks.append((b"PLTE", random.bytes(3 * 2**depth)))
            name = f"{'refused' if (colour, depth) == (_GREY, 16) else 'png'}-type{colour}-{depth}bit"
            (folder / f"{name}.png").write_bytes(_png(samples, colour, depth, chunks, interlaced=False))
            if colour in (_GREY, _RGB, _PALETTE):
                chunks.append((b"tRNS", b"\0\x80" if colour == _PALETTE else samples[0, 0].astype(">u2").tobytes()))
                (folder / f"{name}-clear.png").write_bytes(_png(samples, colour, depth, chunks, interlaced=False))
            (folder / f"{name}-interlaced.png").write_bytes(_png(samples, colour, depth, chunks, interlaced=True))
    image = scene(1, 101, 67)
    # sRGB with red and green exchanged, so that a decoder that applies the profile can't pass.
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    profile = profile.replace(b"rXYZ", b"?XYZ").replace(b"gXYZ", b"rXYZ").replace(b"?XYZ", b"gXYZ")
    rotated = Image.Exif()
    rotated[0x0112] = 6
    for subsampling in range(3):
        image.save(folder / f"jpeg-subsampling{subsampling}.jpg", subsampling=subsampling)
    image.save(folder / "jpeg-progressive.jpg", progressive=True)
    image.save(folder / "jpeg-rgb.jpg", keep_rgb=True)
    image.save(folder / "jpeg-profile.jpg", icc_profile=profile)
    image.save(folder / "jpeg-rgb-profile.jpg", keep_rgb=True, icc_profile=profile)
    image.save(folder / "jpeg-rotated.jpg", exif=rotated)
    image.save(folder / "jpeg-misnamed.png", format="JPEG")
    image.save(folder / "png-profile.png", icc_profile=profile)
    image.convert("L").save(folder / "jpeg-grey.jpg")
    image.convert("L").save(folder / "jpeg-grey-profile.jpg", icc_profile=profile)
    image.convert("CMYK").save(folder / "refused-cmyk.jpg")


def _png(samples: Array, colour: int, depth: int, chunks: list[tuple[bytes, bytes]], *, interlaced: bool) -> bytes:
    """Pillow reads more kinds of PNG than it writes."""
    data = b""
    for left, top, across, down in _PASSES if interlaced else ((0, 0, 1, 1),):
        for row in samples[top::down, left::across]:
            data += b"\0" + np.packbits(row.reshape(-1, 1) >> np.arange(depth)[::-1] & 1).tobytes()
    header = struct.pack(">IIBBBBB", samples.shape[1], samples.shape[0], depth, colour, 0, 0, interlaced)
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        for kind, body in [(b"IHDR", header), *chunks, (b"IDAT", zlib.compress(data)), (b"IEND", b"")]
    )
