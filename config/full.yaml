# The papers' protocols on every dataset: each study's `full:` block takes effect.
protocol: full
run: ["fisher*", "bayes*", "multiview*", "faces*", "piecewise*"]
