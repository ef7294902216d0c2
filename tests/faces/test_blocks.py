import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samefold.errors import InputError
from samefold.features.blocks import OUTSIDE, block_geometry, cut_blocks


@pytest.mark.parametrize(("shape", "gallery_stride"), [((48, 40), 2), ((32, 32), 1)])
def test_blocks_are_slices_of_the_image(shape, gallery_stride, direct):
    images = np.random.default_rng(0).random((2, *shape))
    geometry = block_geometry(shape)
    for kind, stride in [("query_pixels", 4), ("gallery_pixels", gallery_stride)]:
        expected = list(direct.cut(images[1], stride).values())
        np.testing.assert_allclose(cut_blocks(images, geometry[kind])[:, 1], expected, atol=1e-12)


@settings(max_examples=40)
@given(
    st.tuples(st.integers(12, 400), st.integers(12, 60)),
    st.sampled_from([None, 5, 8, 12]),
    st.booleans(),
    st.sampled_from([0, 0.75, 1]),
)
def test_windows_hold_exactly_the_blocks_within_reach(shape, block_size, overlap, window):
    geometry = block_geometry(shape, block_size, overlap, window)
    height, width = geometry["working_shape"]
    assert geometry["gallery_pixels"].max() < height * width
    queries, gallery = (
        np.column_stack(np.divmod(geometry[kind][:, 0], width))
        for kind in ("query_pixels", "gallery_pixels")
    )
    side = min(block_size or 8, 8)
    reach = window * side * (7 / 8 if overlap and height * width < 24 * side**2 else 1)
    for corner, members in zip(queries, geometry["gallery_windows"], strict=True):
        gaps = np.abs(gallery - corner).max(axis=1)
        expected = np.flatnonzero(gaps <= reach)
        assert gaps.min() == 0
        assert np.array_equal(members[members != OUTSIDE], expected)


@pytest.mark.parametrize(
    ("shape", "working"),
    [((32, 32), [32, 32]), ((112, 92), [48, 40]), ((243, 320, 3), [38, 50]), ((8, 900), [8, 900])],
)
def test_large_images_are_shrunk_in_proportion(shape, working):
    assert block_geometry(shape)["working_shape"].tolist() == working


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((None,), "set image_shape"),
        ((32,), "image_shape must be"),
        (("32x32",), "image_shape must be"),
        (((32, -32),), "image_shape must be"),
        (((32.5, 32),), "image_shape must be"),
        (((7, 40),), "7×40 pixels is smaller than a block of 8×8"),
        (((32, 32), 40), "smaller than a block of 40×40"),
        (((32, 32), 0), "block_size must be"),
        (((32, 32), 8, True, -1), "window must be"),
    ],
)
def test_bad_geometry_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        block_geometry(*arguments)
