import numpy as np
import pandas as pd
import pytest
import treadle
from samples import assert_same, dense

LABELS = np.random.default_rng(0).integers(0, 1500, 5000)
VALUES = dense(5000)
NAMES = np.char.add("a name ", LABELS.astype(str))


def one_group_at_a_time(scan, values, labels, axis=0, **options):
    totals = scan(values, axis)
    for label in np.unique(labels):
        places = (slice(None),) * axis + (labels == label,)
        totals[places] = scan(values[places], axis, **options)
    return totals


@pytest.mark.parametrize("scan", [treadle.cumsum, treadle.cumprod, treadle.cummin, treadle.cummax])
@pytest.mark.parametrize("dtype", [np.int8, np.uint32, np.int64, np.float32, np.float64])
@pytest.mark.parametrize("exclusive", [False, True])
def test_each_group_is_scanned_apart(scan, dtype, exclusive):
    values = dense((12, 40, 11)).astype(np.int64).astype(dtype)
    for axis in range(3):
        labels = LABELS[: values.shape[axis]] % 7
        for laid_out in values, np.asfortranarray(values):
            assert_same(
                scan(laid_out, axis, groups=labels, exclusive=exclusive),
                one_group_at_a_time(scan, values, labels, axis, exclusive=exclusive),
            )


KEYS = {
    "narrow": (LABELS - 700).astype(">i2"),
    "unsigned": LABELS.astype(np.uint64) + 2**63,
    "far apart": (LABELS - 700) * 2**53,
    "strided": np.repeat(LABELS, 2)[::2],
    "real": LABELS / 7,
    "long real": LABELS.astype(np.longdouble),
    "complex": LABELS * 1j,
    "dates": LABELS.astype("datetime64[D]"),
    "text": NAMES,
    "bytes": LABELS.astype("S5"),
    "strings": NAMES.astype(np.dtypes.StringDType()),
    "objects": NAMES.astype(object),
    "records": np.rec.fromarrays([LABELS // 10, (LABELS % 10).astype(np.int8)]),
    "tuples": [divmod(label, 10) for label in LABELS.tolist()],
    "series": pd.Series(NAMES),
    "categories": pd.Series(NAMES, dtype="category"),
    "nullable": pd.Series(LABELS + 2**60, dtype="Int64").mask(LABELS == 3),
    "index": pd.MultiIndex.from_arrays([LABELS // 10, LABELS % 10]),
}


@pytest.mark.parametrize("kind", KEYS)
def test_keys_of_any_kind_give_the_totals_of_pandas(kind):
    expected = pd.Series(VALUES).groupby(LABELS).cumsum().to_numpy()
    assert_same(treadle.cumsum(VALUES, groups=KEYS[kind]), expected)


def test_keys_are_equal_by_value_and_missing_ones_are_a_group():
    keys = [0.0, np.nan, -0.0, -np.nan, float("nan")]
    for given in keys, np.array(keys), np.array(keys, np.float32), np.array(keys, np.longdouble):
        assert treadle.cumsum([1, 1, 1, 1, 1], groups=given).tolist() == [1, 1, 2, 2, 3]
    mixed = [1, "1", None, 1.0, pd.NA, pd.NA]
    assert treadle.cumsum([1] * 6, groups=mixed).tolist() == [1, 1, 1, 2, 2, 3]
    assert treadle.cumsum([1, 1, 1], groups=np.array([True, False, True])).tolist() == [1, 1, 2]
    assert treadle.cumsum([], groups=[]).shape == (0,)


def test_sums_are_compensated():
    values = np.tile([1, 1e-17], 2000)
    values[2::2] = 1e-17
    assert treadle.cumsum(values, groups=np.zeros(4000, int))[-1] == 1 + 3999e-17


def test_misuse_is_explained():
    with pytest.raises(ValueError, match="groups has shape"):
        treadle.cumsum([1, 2], groups=[1])
    with pytest.raises(ValueError, match="not both"):
        treadle.cumsum([1], groups=[1], segments=[1])
    with pytest.raises(TypeError, match="unhashable"):
        treadle.cumsum([1], groups=[{}])


def test_keys_may_lie_in_the_array_that_is_overwritten():
    table = np.array([[0, 1, 1, 2, 3], [1, 1, 1, 1, 1]])
    treadle.cumsum(table, axis=1, groups=table[0], out=table)
    assert table.tolist() == [[0, 1, 2, 2, 3], [1, 1, 2, 1, 1]]


def test_several_keys_group_as_in_pandas():
    keys = pd.DataFrame(
        {"a": np.where(LABELS % 7, LABELS % 7, np.nan), "b": NAMES, "c": LABELS % 2}
    )
    expected = pd.Series(VALUES).groupby([keys.a, keys.b, keys.c], dropna=False).cumsum()
    for groups in keys, [keys.a, NAMES, keys.c], list(zip(keys.a, keys.b, keys.c, strict=True)):
        np.testing.assert_allclose(treadle.cumsum(VALUES, groups=groups), expected, atol=1e-9)


def test_all_kinds_of_missing_key_are_one_group():
    keys = ("a", None, np.nan, pd.NA, pd.NaT, np.False_, False)
    assert treadle.cumsum(np.ones(7, int), groups=keys).tolist() == [1, 1, 2, 3, 4, 1, 2]
