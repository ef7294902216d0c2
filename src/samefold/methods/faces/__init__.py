"""Face recognition by block manifolds, and the subspace methods it is compared with."""
