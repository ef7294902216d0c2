# A new kernel classifier against a forest, boosting and a network.
#
#   samefold run study.yaml                               # eight small tables of the suite
#   samefold run study.yaml -- --config protocol=full     # all 42, with 2 x 5 folds
#
# paper.tex then takes its tables, figures, numbers and references from results/.
methods:
  ours: &ours
    estimator: robust_kernel.RobustKernel
    label: Ours
    grid: {C: [1, 10, 100], gamma: [0.25, 1, 4]}
  squared_loss: {<<: *ours, params: {robust: false}, label: Squared loss}
  unbalanced: {<<: *ours, params: {balanced: false}, label: No class weights}

studies:
  comparison: &comparison
    title: A robust kernel classifier
    datasets: [bupa, hayes-roth, heart-statlog, iris, saheart, sonar, tae, wine]
    methods: [ours, random_forest, boosting, mlp]
    reference: ours
    metric: roc_auc
    metrics: [g_mean]
    split: {folds: 3}
    noise: [{kind: none}, {kind: label, level: 0.15}, {kind: label, level: 0.3}]
    layout: ieee
    full: {datasets: [uci], split: {folds: 5, repeats: 2}}

  ablation:
    <<: *comparison
    title: What each part adds, with 15% of the labels wrong
    methods: [ours, squared_loss, unbalanced]
    metric: g_mean
    metrics: [roc_auc]
    noise: {kind: label, level: 0.15}
    overrides:
      ours:
        sweep:
          C: {powers_of: 10, from: -2, to: 3}
          gamma: {powers_of: 4, from: -2, to: 2}
