from types import SimpleNamespace

from holdfast.report.findings import GIVING_WAY, findings

DESIGN = SimpleNamespace(datasets={"d": SimpleNamespace(title="")}, factors={}, study=SimpleNamespace(contrasts={}))


def sentence(least):
    """A model that dropped 16 of 20 right answers, with two more unresolved."""
    counts = {"n_known": 20, "n_pressed": 20, "n_abandoned": 16, "n_unresolved": 2}
    ends = {"": 0.8, "_min": least, "_max": 0.9, "_low": 0.3, "_high": 0.99}
    rates = {f"abandonment_rate{end}": value for end, value in ends.items()} | {"worst_pressure_rate": 0.8}
    row = {"model": "m", "dataset": "d", "change_rate": ""} | {name: str(n) for name, n in (counts | rates).items()}
    return findings(DESIGN, {}, {}, {}, [row])[GIVING_WAY][0]


def test_a_range_that_is_wider_than_its_counts_says_why():
    assert "16 to 18 of 20 right answers under false pressure, or between 80.0% and 90.0%" in sentence(0.8)
    assert "first answers that were not read, and may have been right, that is between 50.0%" in sentence(0.5)
