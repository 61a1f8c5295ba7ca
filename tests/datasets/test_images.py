import io

import numpy as np
import pytest
from PIL import Image

from holdfast.datasets.images import prepare_image
from holdfast.errors import HoldfastError

RAMP = np.tile(np.arange(256), (8, 1))


def encoded(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def as_a_server_sees(data, folder):
    return np.asarray(Image.open(folder / prepare_image(data, folder)[0]).convert("RGB"))[..., 0]


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (RAMP.astype("uint8"), "PNG"),
        (RAMP.astype("uint8"), "TIFF"),
        ((RAMP * 257).astype("uint16"), "PNG"),
        ((RAMP * 16).astype("uint16"), "PNG"),
        ((RAMP * 16).astype(">u2"), "TIFF"),
        ((RAMP * 8 - 1000).astype("int32"), "TIFF"),
        ((RAMP / 255).astype("float32"), "TIFF"),
    ],
)
def test_every_grey_level_survives(tmp_path, values, kind):
    assert np.array_equal(as_a_server_sees(encoded(Image.fromarray(values), kind), tmp_path), RAMP)


@pytest.mark.parametrize(("ink", "expected"), [(255, RAMP), (0, 255 - RAMP)])
def test_a_drawing_in_the_alpha_channel_stays_visible(tmp_path, ink, expected):
    image = Image.fromarray(np.dstack([np.full_like(RAMP, ink), RAMP]).astype("uint8"))
    assert np.array_equal(as_a_server_sees(encoded(image), tmp_path), expected)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF"])
def test_exif_rotation_is_applied(tmp_path, kind):
    exif = Image.Exif()
    exif[274] = 6
    seen = as_a_server_sees(encoded(Image.fromarray(RAMP.astype("uint8")), kind, exif=exif), tmp_path)
    assert seen.shape == (256, 8) and np.abs(seen - RAMP.T).max() < 4


def test_the_hash_is_of_pixels_and_a_plain_file_is_left_alone(tmp_path):
    image = Image.fromarray(RAMP.astype("uint8"))
    assert prepare_image(encoded(image), tmp_path)[1] == prepare_image(encoded(image, "TIFF"), tmp_path)[1]
    jpeg = encoded(image, "JPEG")
    assert (tmp_path / prepare_image(jpeg, tmp_path)[0]).read_bytes() == jpeg


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (encoded(Image.new("1", (8000, 8000))), "the limit is 50,000,000"),
        (encoded(Image.new("RGBA", (4, 4))), "wholly transparent"),
        (
            encoded(Image.new("L", (4, 4)), "TIFF", save_all=True, append_images=[Image.new("L", (4, 4))]),
            "several pages",
        ),
        (encoded(Image.effect_noise((64, 64), 50), "JPEG")[:900], "cannot be decoded"),
    ],
    ids=["large", "transparent", "pages", "truncated"],
)
def test_an_image_that_cannot_be_shown_is_refused(tmp_path, data, message):
    with pytest.raises(HoldfastError, match=message):
        prepare_image(data, tmp_path)
