"""Divisions of rows, for the workflow's splits and for estimators' own validation.

They depend on which rows share a class or a group, never on what these are called.
"""

import warnings

import numpy as np

Fold = tuple[np.ndarray, np.ndarray]  # training rows, held-out rows
MANY_GROUPS = 500  # beyond which balancing them one by one would outlast a quick fit


def inner_folds(
    y: np.ndarray,
    folds: int,
    seed: int,
    groups: np.ndarray | None = None,
    order: np.ndarray | None = None,
) -> list[Fold]:
    """Folds that shrink to the smallest class; none if that has a single row or group.

    With `order`, each row's time, they are the forward folds that train on every class. The latest
    comes first, because it trains on the most rows and some callers use only the first few.
    """
    for name, values in {"groups": groups, "order": order}.items():
        if values is not None and len(values) != len(y):
            raise ValueError(f"{name} has {len(values)} values for {len(y)} rows")
    if order is not None:
        return with_every_class(y, forward(order, folds, groups)[::-1])
    folds = min(folds, int(class_sizes(y, groups).min()))
    return with_every_class(y, kfold(y, folds, seed, groups)) if folds > 1 else []


def with_every_class(y: np.ndarray, folds: list[Fold]) -> list[Fold]:
    """The folds that hold rows out and still train on every class."""
    n_classes = len(np.unique(y))
    return [fold for fold in folds if len(fold[1]) and len(np.unique(y[fold[0]])) == n_classes]


def class_sizes(y: np.ndarray, groups: np.ndarray | None = None) -> np.ndarray:
    """Rows in each class or, given groups, groups in each class. Classes are in sorted order."""
    codes = np.unique(y, return_inverse=True)[1]
    if groups is not None:
        codes = np.unique(np.column_stack([codes, _by_appearance(groups)]), axis=0)[:, 0]
    return np.bincount(codes)


def kfold(y: np.ndarray, folds: int, seed: int, groups: np.ndarray | None = None) -> list[Fold]:
    y = _by_appearance(y)
    # Copies of rows make thousands of numbered groups. A user's are named, and keep their folds.
    is_numbered = groups is not None and np.asarray(groups).dtype.kind == "i"
    if groups is not None and is_numbered and len(np.unique(groups)) > MANY_GROUPS:
        fold_of_row = _deal_groups(y, _by_appearance(groups), folds, seed)
        return [_divide(fold_of_row != fold) for fold in range(folds)]
    if groups is not None:
        from sklearn.model_selection import StratifiedGroupKFold  # slow to import

        splitter = StratifiedGroupKFold(folds, shuffle=True, random_state=seed)
        with warnings.catch_warnings(action="ignore"):  # callers check class sizes themselves
            return list(splitter.split(y, y, _by_appearance(groups)))
    fold_of_row = np.empty(len(y), int)
    fold_of_row[np.concatenate(_shuffled_classes(y, seed))] = np.arange(len(y)) % folds
    return [_divide(fold_of_row != fold) for fold in range(folds)]


def holdout(y: np.ndarray, train: float, seed: int, groups: np.ndarray | None = None) -> Fold:
    """The share `train` of each class; with groups, as near to it as whole groups allow."""
    if groups is None:
        return per_class(y, train, seed)
    counts, groups = _class_counts_by_group(y, groups)
    totals = counts.sum(axis=0)
    rng = np.random.default_rng(seed)
    # A greedy draw can leave a class on one side only, so draw again until none does.
    for _ in range(100):
        chosen, shares = np.zeros(len(counts), bool), np.zeros(len(totals))
        for group in rng.permutation(len(counts)):
            grown = shares + counts[group] / totals
            nearer = np.sum((grown - train) ** 2) <= np.sum((shares - train) ** 2)
            if (nearer and (grown < 1 - 1e-9).all()) or (grown[shares == 0] > 0).any():
                chosen[group], shares = True, grown
        if (shares < 1 - 1e-9).all():
            break
    return _divide(chosen[groups])


def per_class(y: np.ndarray, train: float, seed: int, groups: np.ndarray | None = None) -> Fold:
    """`train` rows of each class, or that share of it if below 1.

    With groups, the rest of a group that gave training rows is used on neither side.
    """
    y = _by_appearance(y)
    sizes = np.bincount(y)
    wanted = np.full(len(sizes), int(train))
    if train < 1:
        wanted = np.diff(np.round(np.cumsum([0, *sizes]) * train)).astype(int)
        wanted = wanted.clip(1, np.maximum(sizes - 1, 1))
    allowed = np.ones(len(y), bool)
    if groups is not None:
        counts, groups = _class_counts_by_group(y, groups)
        chosen, have = np.zeros(len(counts), bool), np.zeros(len(sizes), int)
        for group in np.random.default_rng(seed).permutation(len(counts)):
            if counts[group, have < wanted].any():
                chosen[group], have = True, have + counts[group]
        allowed = chosen[groups]
    training = np.zeros(len(y), bool)
    for rows, size in zip(_shuffled_classes(y, seed), wanted, strict=True):
        training[rows[allowed[rows]][:size]] = True
    return np.flatnonzero(training), np.flatnonzero(~training if groups is None else ~allowed)


def leave_one_out(groups: np.ndarray) -> list[Fold]:
    groups = _by_appearance(groups)
    return [_divide(groups != group) for group in range(groups.max() + 1)]


def latest(order: np.ndarray, train: float, groups: np.ndarray | None = None) -> list[Fold]:
    """One fold that trains on the earliest share `train`; none if all rows have one time."""
    early = order <= np.quantile(order, train, method="lower")
    return _with_groups_apart([(early, ~early)], groups)


def forward(order: np.ndarray, folds: int, groups: np.ndarray | None = None) -> list[Fold]:
    """Cut time into `folds + 1` periods. Each but the first is held out from all before it.

    Rows with the same time stay together, so there may be fewer folds. A group that lies on both
    sides of a fold keeps its rows on one side only.
    """
    periods = _periods(order, folds + 1, groups)
    sides = [(periods < period, periods == period) for period in range(1, periods.max() + 1)]
    return _with_groups_apart(sides, groups)


def blocked(order: np.ndarray, folds: int, groups: np.ndarray | None = None) -> list[Fold]:
    """Cut time into `folds` periods, each held out from the rest. Ties and groups: as `forward`."""
    periods = _periods(order, folds, groups)
    sides = [(periods != period, periods == period) for period in range(periods.max() + 1)]
    return _with_groups_apart(sides, groups)


def _deal_groups(y: np.ndarray, groups: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Each row's fold. A group counts for its rarest class, whose groups are shared out evenly."""
    rarity = np.argsort(np.argsort(np.bincount(y), kind="stable"))[y]
    rarest = np.full(groups.max() + 1, rarity.max())
    np.minimum.at(rarest, groups, rarity)
    sizes = np.bincount(groups[rarity == rarest[groups]])
    fold_of_group = np.empty(len(sizes), int)
    for turn, members in enumerate(_shuffled_classes(rarest, seed)):
        middles = np.cumsum(sizes[members]) - sizes[members] / 2
        fold_of_group[members] = (middles * folds // sizes[members].sum() + turn) % folds
    return fold_of_group[groups]


def _periods(order: np.ndarray, n_periods: int, groups: np.ndarray | None) -> np.ndarray:
    """Each row's period. They end between groups, unless that leaves one of them very short."""
    _, times, counts = np.unique(order, return_inverse=True, return_counts=True)
    shares = np.cumsum(counts) / len(times)  # of the rows up to each time
    if groups is not None:
        groups = _by_appearance(groups)
        group_ends, busy_until = np.zeros(groups.max() + 1, int), np.zeros(len(counts), int)
        np.maximum.at(group_ends, groups, times)
        np.maximum.at(busy_until, times, group_ends[groups])
        between = np.flatnonzero(np.maximum.accumulate(busy_until) == np.arange(len(counts)))
        periods = np.searchsorted(between[_even_ends(shares[between], n_periods)], times)
        if np.bincount(periods, minlength=n_periods).min() >= len(times) / n_periods / 4:
            return periods
    return np.searchsorted(_even_ends(shares, n_periods), times)


def _even_ends(shares: np.ndarray, n_parts: int) -> np.ndarray:
    """Distinct positions in the rising `shares` that come nearest to equal parts of the whole."""
    n_parts = min(n_parts, len(shares))
    ends = [-1]
    for part in range(1, n_parts + 1):
        nearest = int(np.abs(shares - part / n_parts).argmin())
        latest = len(shares) - 1 - (n_parts - part)
        ends.append(min(max(nearest, ends[-1] + 1), latest))
    return np.array(ends[1:])


def _with_groups_apart(
    sides: list[tuple[np.ndarray, np.ndarray]], groups: np.ndarray | None
) -> list[Fold]:
    """Folds from masks of training and held-out rows, less those with an empty side."""
    if groups is not None:
        groups = _by_appearance(groups)
        sides = [_share_out_groups(training, held_out, groups) for training, held_out in sides]
    return [
        (np.flatnonzero(training), np.flatnonzero(held_out))
        for training, held_out in sides
        if training.any() and held_out.any()
    ]


def _share_out_groups(
    training: np.ndarray, held_out: np.ndarray, groups: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Give each side its share of the groups that lie on both: those that lie most on it."""
    in_training, in_held_out = np.bincount(groups, training), np.bincount(groups, held_out)
    shared = np.flatnonzero((in_training > 0) & (in_held_out > 0))
    shared = shared[np.argsort(in_training[shared] / in_held_out[shared], kind="stable")]
    n_held_out = int(np.ceil(len(shared) * held_out.sum() / (held_out.sum() + training.sum())))
    return (
        training & ~np.isin(groups, shared[:n_held_out]),
        held_out & ~np.isin(groups, shared[n_held_out:]),
    )


def _by_appearance(values: np.ndarray) -> np.ndarray:
    _, first, codes = np.unique(values, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[codes]


def _shuffled_classes(y: np.ndarray, seed: int) -> list[np.ndarray]:
    shuffled = np.random.default_rng(seed).permutation(len(y))
    by_class = shuffled[np.argsort(y[shuffled], kind="stable")]
    return np.split(by_class, np.cumsum(np.bincount(y))[:-1])


def _class_counts_by_group(y: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    y, groups = _by_appearance(y), _by_appearance(groups)
    counts = np.zeros((groups.max() + 1, y.max() + 1), int)
    np.add.at(counts, (groups, y), 1)
    return counts, groups


def _divide(training: np.ndarray) -> Fold:
    return np.flatnonzero(training), np.flatnonzero(~training)
