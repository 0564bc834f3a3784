"""The integer programs of the decoder `ilp`, solved by the HiGHS that is inside SciPy."""

from ._errors import TrellisError

_OPTIMAL, _OUT_OF_TIME, _INFEASIBLE = 0, 1, 2


def require_scipy() -> None:
    """Raises, with the remedy, if the programs could not be solved."""
    try:
        from scipy.optimize import milp  # noqa: F401
    except ImportError as error:
        raise TrellisError(
            "the decoder ilp needs SciPy 1.10 or later; install that, or use the decoder dual"
        ) from error


def solve(
    gains: list[float],
    ceilings: list[float],
    is_integer: list[int],
    lower_limits: list[float],
    upper_limits: list[float],
    row_starts: list[int],
    entry_columns: list[int],
    entry_weights: list[float],
    seconds: int,
) -> list[float] | None:
    """The columns of an optimum, or None if there is none. See `IntegerProgram` in the core."""
    import numpy as np
    from scipy import optimize, sparse

    entries = (entry_weights, entry_columns, [*row_starts, len(entry_columns)])
    rows = sparse.csr_matrix(entries, shape=(len(row_starts), len(gains)))
    # Most programs that come from text have a whole-numbered relaxation, which is far quicker.
    for integrality in (None, is_integer):
        found = optimize.milp(
            -np.array(gains),
            integrality=integrality,
            bounds=optimize.Bounds(0, ceilings),
            constraints=optimize.LinearConstraint(rows, lower_limits, upper_limits),
            options={"time_limit": seconds, "mip_rel_gap": 0, "presolve": bool(integrality)},
        )
        if found.status == _INFEASIBLE:
            return None
        if found.status != _OPTIMAL:
            cause = f"passed {seconds} seconds" if found.status == _OUT_OF_TIME else found.message
            raise TrellisError(f"the decoder ilp stopped ({cause}); use the decoder dual")
        if np.abs(found.x - found.x.round()).max() < 1e-6:
            break
    return list(found.x)
