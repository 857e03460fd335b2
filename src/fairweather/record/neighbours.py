"""Which sites are near each other."""

from collections.abc import Mapping

import numpy as np

from fairweather.record.sites import EARTH_RADIUS_KM, Site


def nearest_sites(sites: Mapping[str, Site], count: int) -> dict[str, dict[str, float]]:
    """For each site with a position, its `count` nearest others and their distances in km."""
    placed = {
        name: (site.latitude, site.longitude)
        for name, site in sites.items()
        if site.latitude is not None and site.longitude is not None
    }
    if len(placed) < 2:
        return {name: {} for name in placed}
    from scipy.spatial import KDTree  # slow to import, and a lone station does without

    names = list(placed)
    north, east = np.radians(list(placed.values())).T
    points = np.column_stack(
        [np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
    )
    chords, others = KDTree(points).query(points, k=np.arange(min(count + 1, len(names))) + 1)
    distances = 2 * EARTH_RADIUS_KM * np.arcsin(np.minimum(chords / 2, 1))
    found = {}
    for name, indices, kilometres in zip(names, others, distances.tolist(), strict=True):
        around = [(names[j], km) for j, km in zip(indices, kilometres, strict=True)]
        found[name] = dict([pair for pair in around if pair[0] != name][:count])
    return found


def candidates(sites: Mapping[str, Site], count: int) -> dict[str, list[str]]:
    """For each site, its `count` nearest others, then up to `count` at an unknown distance.

    Of those, the ones next to it in `sites` are taken, so that the cost is linear in the sites.
    """
    nearest = nearest_sites(sites, count)
    names = np.array(list(sites), dtype=object)
    everywhere, unplaced = np.arange(len(names)), np.flatnonzero([n not in nearest for n in names])
    found = {}
    for place, name in enumerate(names):
        pool = unplaced if name in nearest else everywhere
        first = max(0, min(int(pool.searchsorted(place)) - count // 2, len(pool) - count - 1))
        beside = [other for other in names[pool[first : first + count + 1]] if other != name]
        found[name] = [*nearest.get(name, ()), *beside[:count]]
    return found
