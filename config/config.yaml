# Defaults. A file given with --configfile is laid over these; docs/studies.md has every key.
run: [fisher, bayes, bayes_toy, bayes_hrrp, bayes_dimension, multiview, multiview_ablation, multiview_views, faces, faces_noise, faces_dimension, piecewise, piecewise_iris]
seed: 0
