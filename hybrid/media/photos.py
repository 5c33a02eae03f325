"""Photographs as a viewer sees them."""

import contextlib
from collections.abc import Iterator

import cv2
import numpy as np
from PIL import Image, ImageOps
from pillow_heif import register_heif_opener

from hybrid.base.errors import MediaError
from hybrid.base.limits import PICTURE_PIXELS
from hybrid.media.pictures import shrunk

register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
Image.MAX_IMAGE_PIXELS = PICTURE_PIXELS
_PHOTO_FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "AVIF", "GIF", "HEIF")


@contextlib.contextmanager
def open_photo(path: str) -> Iterator[Image.Image]:
    too_large = MediaError(f"the picture is larger than the limit of {PICTURE_PIXELS // 10**6} megapixels")
    try:
        with Image.open(path, formats=_PHOTO_FORMATS) as photo:
            if photo.width * photo.height > PICTURE_PIXELS:
                raise too_large
            yield photo
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise MediaError(
            getattr(error, "strerror", None) or "the picture is incomplete, or in an unknown format"
        ) from None


def read_photo(path: str, longest: int) -> np.ndarray:
    with open_photo(path) as photo:
        photo.draft("RGB", (longest, longest))
        upright = ImageOps.exif_transpose(photo)
        if upright.mode.startswith("I;16"):
            upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
        elif upright.mode in ("I", "F"):  # measurements, with no agreed white
            upright = Image.fromarray(
                cv2.normalize(np.asarray(upright), np.empty(0), 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
            )
        if upright.has_transparency_data:
            upright = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright.convert("RGBA"))
        return shrunk(np.asarray(upright.convert("RGB")), longest)
