import io

import numpy as np
import pydicom
import pytest
from PIL import Image, PngImagePlugin
from pydicom.data import get_testdata_file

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


def with_a_name(kind, **options):
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[315] = "Jane Doe"
    text.add_itxt("Patient", "Jane Doe")
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 255, (64, 64, 3), dtype="uint8"))
    named = {"exif": exif, "pnginfo": text, "comment": "Jane Doe", "xmp": b"Jane Doe"}
    return encoded(noise, kind, **options), encoded(noise, kind, **options, **named) + b"Jane Doe"


@pytest.mark.parametrize("files", [with_a_name("PNG"), with_a_name("JPEG"), with_a_name("JPEG", progressive=True)])
def test_only_pixels_are_kept(tmp_path, files):
    clean, named = files
    assert b"Jane" in named and (tmp_path / prepare_image(named, tmp_path)[0]).read_bytes() == clean


def dicom(name="CT_small.dcm", **tags):
    """One of the real files that come with pydicom."""
    file, buffer = pydicom.dcmread(get_testdata_file(name, download=False)), io.BytesIO()
    for tag, value in tags.items():
        setattr(file, tag, value)
    file.save_as(buffer)
    return file, buffer.getvalue()


@pytest.mark.parametrize("kind", ["MONOCHROME2", "MONOCHROME1"])
def test_dicom_gets_its_rescale_window_and_inversion(tmp_path, kind):
    file, data = dicom(WindowCenter=40, WindowWidth=4001, PhotometricInterpretation=kind)
    # The standard's linear window, on Hounsfield units. It is wider than the scan's range, so no stretch gives this.
    shares = ((file.pixel_array - 1024.0 - 39.5) / 4000 + 0.5).clip(0, 1)
    expected = 255 * (shares if kind == "MONOCHROME2" else 1 - shares)
    assert np.abs(as_a_server_sees(data, tmp_path) - expected).max() <= 0.51
    assert b"CompressedSamples" in data and b"CompressedSamples" not in next(tmp_path.iterdir()).read_bytes()


@pytest.mark.parametrize("name", ["MR_small_RLE.dcm", "MR_small_jp2klossless.dcm", "MR_small_bigendian.dcm"])
def test_dicom_in_other_encodings(tmp_path, name):
    assert prepare_image(dicom(name)[1], tmp_path) == prepare_image(dicom("MR_small.dcm")[1], tmp_path)


@pytest.mark.parametrize(("name", "message"), [("rtdose.dcm", "several frames"), ("rtplan.dcm", "no image in it")])
def test_dicom_that_is_not_one_image_is_refused(tmp_path, name, message):
    with pytest.raises(HoldfastError, match=message):
        prepare_image(dicom(name)[1], tmp_path)
