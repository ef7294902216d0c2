"""Yu, Hu and Yao: robust multi-manifold face recognition."""
