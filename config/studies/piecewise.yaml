downloads:
  fairface:
    url: https://raw.githubusercontent.com/sumanvithaeadala/EthnicityDetection/9b001ff28a8a2e7840bcf1c01c8efb97d22471e8/
    file_list: fairface.tsv

datasets:
  iris_sepals:
    loader: samefold.datasets.sources.iris.load_sepals
    credit: E. Anderson, R. A. Fisher; UCI 53, through scikit-learn
    terms: CC BY 4.0
  magic_sample:
    download: keel
    loader: samefold.datasets.sources.keel.load
    params: {name: magic}
    max_rows: 6000
    credit: R. Bock; UCI 159
    terms: KEEL's copy, which states no licence
  fairface:
    download: fairface
    loader: samefold.datasets.sources.fairface.load
    basis: stand-in
    credit: Karkkainen and Joo (2021), FairFace; a third party's copy
    terms: CC BY 4.0

methods:
  hybrid_svm:
    estimator: samefold.HybridLinearSVC
    label: Hybrid SVM
    description: A signed sum of maxima of linear scores, which chooses its own size and penalty
    effort: 20
  svm_tree:
    estimator: samefold.LinearSVMTree
    grid: {C: [1, 100]}
    label: SVM tree
    description: A pruned tree of linear SVMs, each splitting off its parent's errors
    effort: 5
  linear_kernel_svm:
    estimator: sklearn.svm.SVC
    params: {kernel: linear}
    grid: {C: [0.01, 0.1, 1, 10, 100]}
    label: Linear-kernel SVM
    description: scikit-learn's SVC with a linear kernel, as in the paper's Iris experiment
    pairwise: true
  sparse_hybrid_svm:
    estimator: samefold.HybridLinearSVC
    steps: [samefold.SparseCodeFeatures]
    label: Sparse codes + hybrid SVM
    description: The hybrid SVM on codes from the reconstruction-preserving dictionary
    effort: 100
  plain_hybrid_svm:
    estimator: samefold.HybridLinearSVC
    steps: [{estimator: samefold.SparseCodeFeatures, params: {beta: 0, gamma: 0}}]
    label: Plain codes + hybrid SVM
    description: The hybrid SVM on codes from an ordinary dictionary, as a control
    effort: 100
  cnn:
    estimator: samefold.SmallCNN
    params: {mirror: true}
    label: CNN
    description: A small convolutional network, trained on shifted and mirrored images
    effort: 200
  plain_cnn:
    estimator: samefold.SmallCNN
    params: {shift: 0}
    label: CNN, images as given
    description: The same network without shifts or mirroring, which the paper does not mention
    effort: 200
  cnn_hybrid_svm:
    estimator: samefold.HybridLinearSVC
    steps: [{estimator: samefold.SmallCNN, params: {mirror: true}}]
    label: CNN + hybrid SVM
    description: The hybrid SVM on the activations of the CNN's dense layer
    effort: 200

studies:
  piecewise:
    title: Piecewise-linear SVMs
    paper: &paper >-
      Wang, Li, Zheng, Shao and Xia, Research on high-efficiency SVM classifier for the elderly
      and children based on the regularization theory
    description: >-
      A kernel SVM's accuracy at close to a linear model's prediction cost. The paper's formulas
      are lost and it reports no such experiment: the methods are reconstructed, and five tables
      that a single plane separates poorly stand in.
    basis: stand-in
    datasets: [banana, ring, phoneme, magic_sample, spambase]
    methods: [hybrid_svm, svm_tree, linear_svm, rbf_svm]
    duplicates: apart
    split: {kind: holdout, train: 0.7, repeats: 4}
    reference: hybrid_svm
    figures: [samefold.studies.piecewise.figures.prediction_cost]
    full:
      datasets: [banana, ring, phoneme, magic, spambase]
      split: {kind: holdout, train: 0.7, repeats: 5}
    claims:
      - text: The hybrid linear SVM predicts faster than a kernel SVM
        method: hybrid_svm
        against: rbf_svm
        time_ratio: 1
        time: predict
      - text: The hybrid linear SVM is accurate (read as better than one linear SVM)
        method: hybrid_svm
        beats: linear_svm
      - text: Splitting off misclassified samples improves on one linear SVM
        method: svm_tree
        beats: linear_svm

  piecewise_iris:
    title: A linear SVM on Iris
    paper: *paper
    description: >-
      The first two features, unscaled, with 50% of the rows to train, 20% to choose C and 30% to
      test. The paper reports one split; repeating it shows how much that figure owes to chance.
    datasets: [iris_sepals]
    methods: [linear_kernel_svm, hybrid_svm, svm_tree, rbf_svm]
    scale: none
    duplicates: apart
    split: {kind: holdout, train: 0.7, repeats: 30}
    inner: {kind: holdout, train: 0.7143}
    splits_per_job: 50
    reference: linear_kernel_svm
    keep: [samefold.studies.piecewise.kept.decision_regions]
    figures:
      - samefold.studies.piecewise.figures.decision_boundaries
      - samefold.studies.piecewise.figures.accuracy_by_split
    full:
      split: {kind: holdout, train: 0.7, repeats: 100}
    claims:
      - text: A linear SVM with C chosen on validation rows reaches 83.33% on the test rows
        method: linear_kernel_svm
        reaches: 83.33

  piecewise_faces:
    title: Elderly against child
    paper: *paper
    description: >-
      The paper's photographs are private. FairFace stands in, at 64×64: 1,000 images of its
      training part to train and 394 of its validation part to test, half of each class.
    datasets: [fairface]
    methods: [sparse_hybrid_svm, plain_hybrid_svm, cnn, plain_cnn, cnn_hybrid_svm, rbf_svm]
    overrides:
      cnn: {params: {keep_epochs: true}}
      plain_cnn: {params: {keep_epochs: true}}
    duplicates: apart
    split: {kind: fixed, column: part}
    reference: sparse_hybrid_svm
    metrics:
      - function: samefold.studies.piecewise.kept.training_accuracy
        needs: model
        better: higher
        percent: true
    keep:
      - samefold.studies.piecewise.kept.training_history
      - samefold.studies.piecewise.kept.atoms
    figures:
      - samefold.studies.piecewise.figures.training_curves
      - samefold.studies.piecewise.figures.learned_atoms
    claims:
      - text: The CNN reaches 99.67% on its training images
        method: plain_cnn
        metric: training_accuracy
        reaches: 99.67
      - text: The CNN reaches 98.68% on held-out images
        method: cnn
        reaches: 98.68
      - text: Fusing the CNN with the SVM reaches 98.68%
        method: cnn_hybrid_svm
        reaches: 98.68
      - text: Preserving sparse reconstruction gives better features (than a plain dictionary)
        method: sparse_hybrid_svm
        beats: plain_hybrid_svm
