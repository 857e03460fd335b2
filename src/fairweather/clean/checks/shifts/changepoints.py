"""The likeliest shift or drift in a series of daily residuals: every box and ramp is tried."""

from typing import NamedTuple

import numpy as np

from fairweather.clean.checks.shifts.noise import Change, Scan

#: A change of under a month loses up to this much of its squared score.
MONTH, BRIEF = 30, 40
#: What one of a season or more loses in a record of under so many days, which does not show each
#: season again. It is for a daily error as large as the least fault, and grows with that error.
SEASONAL, SHORT_RECORD = 15, 550
#: Twice the log-likelihood ratio by which one account must be the likelier to rule out another.
DECISIVE = 4


class _Fits(NamedTuple):
    """One shape, over each span of bins."""

    moment: np.ndarray
    """It has the sign of the size."""
    square: np.ndarray
    """The squared score, or 0 where the shape is not allowed."""
    large: np.ndarray
    doubt: np.ndarray


def likeliest(scan: Scan, shortest: int) -> Change | None:
    """The change of `shortest` days or more that fits best.

    It is `large` if it, or nearly as good a fit, exceeds the least fault and a day's error, which
    an odd season can reach. Under a month it must be larger, and its score is lowered, since a
    spell of odd weather can last so long.
    """
    a, b = np.triu_indices(len(scan.means) + 1, -(-shortest // scan.width))
    seen = np.r_[0, np.cumsum(np.add.reduceat(scan.weight > 0, scan.firsts))]
    before, until, whole = seen[a], seen[b], seen[-1]
    days, opening, ongoing = until - before, before == 0, until == whole
    short = len(scan.residual) < SHORT_RECORD
    # A fault needs healthy days to differ from. A step is blamed on what follows it, unless what
    # precedes it is too short to be the baseline.
    baseline = (0.15 if short else 0.3) * whole
    fair = np.where(opening, days < baseline, (days <= 0.7 * whole) | (before >= baseline))
    allowed = {
        "shift": fair & (days >= shortest),
        "drift": (days >= 4 * shortest) & (fair | ongoing),
        "held": (days >= 4 * shortest) & (before >= 0.3 * whole) & (not short),
    }
    least, seasonal = max(scan.least, scan.error), SEASONAL * short * scan.error / scan.least
    found, fits, months = [], {}, np.arange(whole + 1) / MONTH
    for cost, (shape, (moment, information)) in enumerate(_tests(scan, a, b).items()):
        information = np.maximum(information, 1e-9)
        brevity = np.sqrt(np.minimum(months / (1.5 if shape == "drift" else 1), 1))
        large = np.abs(moment) >= (least / np.sqrt(brevity + 1e-9))[days] * information
        doubt = (BRIEF * (1 - brevity) + seasonal * np.minimum(months / 3, 1))[days]
        fits[shape] = _Fits(moment, moment**2 / information * allowed[shape], large, doubt)
        # The simpler shape wins unless a ramp is clearly the better.
        merit = (fits[shape].square - doubt - 2 * cost + DECISIVE * large) * allowed[shape]
        if len(merit) and merit[top := merit.argmax()] > 0:
            found.append((merit[top], shape, top))
    if not found:
        return None
    _, shape, top = max(found)
    doubt, ambiguous = fits[shape].doubt[top], False
    if shape == "shift" or (shape == "drift" and not ongoing[top]):
        edge = np.where(opening, until, before)
        near = np.minimum(abs(edge - before[top]), abs(edge - until[top])) <= shortest
        # A fault whose second edge is beyond doubt is no lone step.
        steps = fits["shift"].square * (near & (opening | ongoing))
        if steps.any() and steps.max() > fits[shape].square[top] - BRIEF:
            step = int(steps.argmax())
            at, inner = b[step] if opening[step] else a[step], ~opening & ~ongoing
            spans = [inner & (b == at), inner & (a == at), ~ongoing & (b == at)]
            shape, top, ambiguous = _account_for_edge(fits, step, *spans)
    ends = a[top] * scan.width, min(b[top] * scan.width, len(scan.residual))
    change = Change(shape, *ends, large=fits[shape].large[top], ambiguous=ambiguous)
    change = _to_the_day(scan, scan.fit(change))
    square = max(change.score**2 - min(doubt, fits[shape].doubt[top]), 0)
    return change._replace(score=np.sign(change.score) * square**0.5)


def _account_for_edge(
    fits: dict[str, _Fits], step: int, ending: np.ndarray, starting: np.ndarray, ramps: np.ndarray
) -> tuple[str, int, bool]:
    """The likeliest shape and span that have a step's edge, and whether its sign is in doubt.

    With the season free to bend, a lasting step looks much like a box on either side of it, or a
    ramp up to it. Those have a second end to fit, so their likelihood is averaged over it.
    """
    accounts = [(fits["shift"].square[step], "shift", step)]
    for shape, spans in (("shift", ending), ("shift", starting), ("drift", ramps)):
        if len(among := np.flatnonzero(spans & (fits[shape].square > 0))):
            squares = fits[shape].square[among]
            evidence = 2 * (np.logaddexp.reduce(squares / 2) - np.log(len(among)))
            accounts.append((evidence, shape, among[squares.argmax()]))
    # As elsewhere, a ramp must be clearly the better.
    best, shape, top = max(accounts, key=lambda account: account[0] - 2 * (account[1] == "drift"))
    contrary = [e for e, s, n in accounts if fits[s].moment[n] * fits[shape].moment[top] < 0]
    return shape, top, best - max(contrary, default=-np.inf) < DECISIVE


def _tests(scan: Scan, a: np.ndarray, b: np.ndarray) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Each shape's moment and information over the bins from `a` until `b`.

    Boxes and ramps are sums of steps and hinges, whose products are cumulative sums.
    """
    by_step, by_hinge = _steps_and_hinges(scan.precision)
    ss, (sh, hh) = _from_end(by_step.T), _steps_and_hinges(by_hinge.T)
    s, h, length = by_step @ scan.means, by_hinge @ scan.means, b - a

    def across(products: np.ndarray) -> np.ndarray:
        own = products.diagonal()
        return own[a] - 2 * products[a, b] + own[b]

    held = (h[a] - h[b]) / length, across(hh) / length**2
    overlap = (sh[b, a] - sh.diagonal()[b]) / length
    return {
        "shift": (s[a] - s[b], across(ss)),
        "drift": (held[0] - s[b], held[1] - 2 * overlap + ss.diagonal()[b]),
        "held": held,
    }


def _steps_and_hinges(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sums of the rows, weighted by a step and by a hinge that begin at each row in turn."""
    steps = _from_end(rows)
    return steps, _from_end(steps[:-1]) - steps / 2


def _from_end(rows: np.ndarray) -> np.ndarray:
    """The sum of each row and all later ones, then a row of zeros."""
    return np.vstack([np.cumsum(rows[::-1], axis=0)[::-1], np.zeros(rows.shape[1])])


def _to_the_day(scan: Scan, change: Change) -> Change:
    """Move each sharp end by up to a bin, to where the daily residuals fit it best."""
    days = len(scan.residual)
    left = scan.means - scan.binned(change.offsets(days))
    background = scan.slow @ (scan.precision @ left)[scan.seen]
    middles = scan.firsts[scan.seen] + (scan.width - 1) / 2
    excess = np.nan_to_num(scan.residual - np.nanmedian(scan.residual))
    excess -= np.interp(np.arange(days), middles, background)
    for end in {"shift": ("start", "end"), "drift": ("end",), "held": ()}[change.shape]:
        coarse = scan.width // 8 + 1  # wide bins are searched in two passes
        for reach, stride in [(scan.width, coarse), (coarse - 1, 1)]:
            day = getattr(change, end)
            near = np.unique((day + np.r_[0, -reach : reach + 1 : stride]).clip(0, days))
            trials = [
                change._replace(start=n) if end == "start" else change._replace(end=n) for n in near
            ]
            trials = [each for each in trials if each.start < each.end]
            change = min(trials, key=lambda t: scan.weight @ (excess - t.offsets(days)) ** 2)
    return scan.fit(change)
