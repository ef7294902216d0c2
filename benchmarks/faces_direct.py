"""RMMDLGE's formulas as plain loops: the tests' oracle, and the speed benchmark's yardstick.

Each innermost step is one NumPy call on a patch, a link or a window of blocks. It takes images
at their working size, with pixels that span [0, 1], and uses the default settings.
"""

from itertools import product

import numpy as np

SIDE, PATCH, REACH = 8, 6, 6


def learn_projection(patches: np.ndarray) -> np.ndarray:
    """Stage 1, with the constant patch as the last column."""
    n = len(patches)
    lengths = np.array([((patches - patch) ** 2).sum(axis=1) for patch in patches])
    linked = np.zeros((n, n), bool)
    for i in range(n):
        for j in [j for j in np.argsort(lengths[i])[:6] if j != i][:5]:
            linked[i, j] = linked[j, i] = True
    weights = np.exp(-lengths / lengths[linked].mean()) * linked
    degrees = weights.sum(axis=1)
    roughness = patches.T @ (np.eye(n) - weights / np.sqrt(np.outer(degrees, degrees))) @ patches
    u = np.full(n, 0.5)
    for _ in range(10):
        moments = sum(w * np.outer(x, x) for w, x in zip(u, patches, strict=True))
        P = np.linalg.eigh(moments - 0.1 * roughness)[1][:, -5:]
        u = np.array([0.5 / np.sqrt(((x - P @ (P.T @ x)) ** 2).sum() + 1e-6) for x in patches])
    return np.column_stack([P, np.full(PATCH**2, 1 / PATCH)])


def project_patches(image: np.ndarray, P: np.ndarray) -> np.ndarray:
    border, onto = PATCH - 1, P @ P.T
    padded = np.pad(image, border, mode="symmetric")
    total = np.zeros(padded.shape)
    for top, left in np.ndindex(len(image) + border, image.shape[1] + border):
        patch = np.s_[top : top + PATCH, left : left + PATCH]
        total[patch] += (onto @ padded[patch].ravel()).reshape(PATCH, PATCH)
    return total[border:-border, border:-border] / PATCH**2


def denoise(image: np.ndarray, P: np.ndarray) -> np.ndarray:
    z = image
    for _ in range(5):
        f = project_patches(z, P)
        limit = 1.5 * 1.4826 * np.median(np.abs(image - f))
        z = f + np.clip(image - f, -limit, limit)
    return project_patches(z, P)


def logarithm(image: np.ndarray) -> np.ndarray:
    return np.sign(image) * (np.log(np.abs(image) + 0.1) - np.log(0.1))


def cut(image: np.ndarray, stride: int) -> dict[tuple[int, int], np.ndarray]:
    blocks = {}
    for top, left in product(*(range(0, n - SIDE + 1, stride) for n in image.shape)):
        block = image[top : top + SIDE, left : left + SIDE].ravel()
        blocks[top, left] = block - block.mean()
    return blocks


def is_near(place: tuple[int, int], other: tuple[int, int], reach: int) -> bool:
    return max(abs(place[0] - other[0]), abs(place[1] - other[1])) <= reach


def scatters(images: list[np.ndarray], people: np.ndarray) -> np.ndarray:
    """Stage 2: (between or within, person, pixel, pixel)."""
    cuts = [cut(image, 4) for image in images]
    reach = 0 if np.median(np.bincount(people)) > 1 else REACH
    links = []
    for place in cuts[0]:
        near = [other for other in cuts[0] if is_near(place, other, reach)]
        keys = list(product(range(len(images)), near))
        blocks = np.array([cuts[image][other] for image, other in keys])
        for image, person in enumerate(people):
            differences = blocks - cuts[image][place]
            ranked = [i for i in np.argsort((differences**2).sum(1)) if keys[i] != (image, place)]
            for kind, count in enumerate([15, 5]):
                chosen = [i for i in ranked if (people[keys[i][0]] == person) == kind][:count]
                links += [(kind, person, difference) for difference in differences[chosen]]
    width = np.mean([d @ d for kind, _, d in links if kind == 0])
    sums, totals = np.zeros((2, max(people) + 1, SIDE**2, SIDE**2)), np.zeros((2, max(people) + 1))
    for kind, person, d in links:
        weight = np.exp(-d @ d / width)
        sums[kind, person] += weight * np.outer(d, d)
        totals[kind, person] += weight
    return sums / np.where(totals > 0, totals, 1)[..., None, None]


def block_distance(query: np.ndarray, candidates: np.ndarray, n_matches: int) -> float:
    lengths = ((candidates - query) ** 2).sum(axis=1)
    if n_matches == 1:
        return np.sqrt(lengths.min())
    errors = candidates[np.argsort(lengths)[:n_matches]] - query
    gram = errors @ errors.T
    a = np.linalg.solve(gram + 1e-3 * np.trace(gram) * np.eye(n_matches), np.ones(n_matches))
    return np.sqrt(a @ gram @ a) / a.sum()


def manifold_distances(
    train: np.ndarray,
    people: np.ndarray,
    test: np.ndarray,
    patches: np.ndarray | None,
    n_matches: int = 1,
) -> np.ndarray:
    """All four stages; without a sample of `patches`, the last three.

    It makes no allowance for people who have more images than others.
    """
    known, asked = list(train), list(test)
    if patches is not None:
        P = learn_projection(patches)
        known, asked = ([denoise(image, P) for image in side] for side in (known, asked))
    known, asked = ([logarithm(image) for image in side] for side in (known, asked))
    between, within = scatters(known, people)
    stride, reach = (1, 5) if known[0].size < 24 * SIDE**2 else (2, REACH)
    galleries, queries = [cut(image, stride) for image in known], [cut(image, 4) for image in asked]
    distances = np.zeros((len(test), len(between)))
    for person in range(len(between)):
        W = np.linalg.eigh(between[person] - 0.25 * within[person])[1][:, -10:]
        own = [
            {place: block @ W for place, block in galleries[image].items()}
            for image in np.flatnonzero(people == person)
        ]
        for place in queries[0]:
            near = [other for other in own[0] if is_near(place, other, reach)]
            candidates = np.array([gallery[other] for gallery in own for other in near])
            for row, query in enumerate(queries):
                distances[row, person] += block_distance(query[place] @ W, candidates, n_matches)
        distances[:, person] /= np.sqrt(np.trace(W.T @ between.mean(axis=0) @ W))
    return distances
