# A rare diagnosis, with several visits for each patient and a second hospital as the external test.
#
#   pip install imbalanced-learn
#   python simulate.py          # stands in for your own two files
#   samefold run study.yaml
datasets:
  hospital_a: &hospital_a
    path: simulated/hospital_a.csv
    label: diagnosis
    positive: case
    groups: patient
    basis: simulation
  a_then_b: {<<: *hospital_a, test: simulated/hospital_b.csv}

methods:
  qda: &qda
    estimator: shrunk_qda.ShrunkQDA
    label: QDA
    grid: {pooling: [1, 0.5, 0], ridge: [0.1, 1]}
  smote_qda: {<<: *qda, steps: [imblearn.over_sampling.SMOTE], label: SMOTE + QDA}

studies:
  internal: &internal
    title: Cross-validation by patient, in one hospital
    datasets: [hospital_a]
    methods: [smote_qda, qda, logistic, boosting]
    reference: smote_qda
    metric: pr_auc
    metrics: [roc_auc, sensitivity, specificity, brier]
    split: {folds: 5, repeats: 2}
    layout: elsevier

  external:
    <<: *internal
    title: Trained in one hospital, tested in another
    datasets: [a_then_b]
    split: {kind: fixed}
