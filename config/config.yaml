# Defaults. A file given with --configfile is laid over these; docs/settings.md has every key.
run: [fisher, multiview, multiview_ablation, multiview_views, faces, faces_noise, faces_dimension]
seed: 0
