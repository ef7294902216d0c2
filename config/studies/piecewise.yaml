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
  hybrid_svm_paper:
    estimator: samefold.HybridLinearSVC
    params: {signs: same}
    label: Hybrid SVM
    description: A sum of maxima of linear scores, which chooses its own size and penalty
    effort: 20
  hybrid_svm:
    estimator: samefold.HybridLinearSVC
    label: Hybrid SVM (signed)
    description: Our signed sum of maxima of linear scores, which chooses its own size and penalty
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
  sparse_hybrid_svm_paper:
    estimator: samefold.HybridLinearSVC
    params: {signs: same}
    steps: [samefold.SparseCodeFeatures]
    label: Sparse codes + hybrid SVM
    description: The hybrid SVM on codes from the reconstruction-preserving dictionary
    effort: 100
  sparse_hybrid_svm:
    estimator: samefold.HybridLinearSVC
    steps: [samefold.SparseCodeFeatures]
    label: Sparse codes + signed SVM
    description: Our signed hybrid SVM on codes from the reconstruction-preserving dictionary
    effort: 100
  plain_hybrid_svm:
    estimator: samefold.HybridLinearSVC
    steps: [{estimator: samefold.SparseCodeFeatures, params: {beta: 0, gamma: 0}}]
    label: Plain codes + signed SVM
    description: Our signed hybrid SVM on codes from an ordinary dictionary, as a control
    effort: 100
  cnn:
    estimator: samefold.SmallCNN
    params: {mirror: true}
    label: CNN (augmented)
    description: The CNN with our addition of shifted and mirrored training images
    effort: 200
  plain_cnn:
    estimator: samefold.SmallCNN
    params: {shift: 0}
    label: CNN
    description: A small convolutional network, trained on the images as given, as in the paper
    effort: 200
  cnn_hybrid_svm:
    estimator: samefold.HybridLinearSVC
    steps: [{estimator: samefold.SmallCNN, params: {mirror: true}}]
    label: CNN (augmented) + signed SVM
    description: Our signed hybrid SVM on the activations of the augmented CNN's dense layer
    effort: 200
  gradient_svm:
    estimator: sklearn.svm.SVC
    steps: [samefold.features.gradient_histograms.GradientHistograms]
    grid: {C: [1, 10]}
    label: Gradient histograms + SVM
    description: A Gaussian SVM on histograms of oriented gradients, as a classical control
    effort: 20
    pairwise: true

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
    methods: [hybrid_svm_paper, hybrid_svm, svm_tree, linear_svm, rbf_svm]
    duplicates: apart
    split: {kind: holdout, train: 0.7, repeats: 3}
    reference: hybrid_svm_paper
    figures: [samefold.studies.piecewise.figures.prediction_cost]
    full:
      datasets: [banana, ring, phoneme, magic, spambase]
      split: {kind: holdout, train: 0.7, repeats: 5}
    claims:
      - text: The hybrid linear SVM predicts faster than a kernel SVM
        method: hybrid_svm_paper
        variant: hybrid_svm
        against: rbf_svm
        time_ratio: 1
        time: predict
      - text: The hybrid linear SVM is accurate (read as better than one linear SVM)
        method: hybrid_svm_paper
        variant: hybrid_svm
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
    methods: [linear_kernel_svm, hybrid_svm_paper, hybrid_svm, svm_tree, rbf_svm]
    scale: none
    duplicates: apart
    split: {kind: holdout, train: 0.7, repeats: 20}
    inner: {kind: holdout, train: 0.7143}
    splits_per_job: 50
    reference: linear_kernel_svm
    metrics:
      - function: samefold.studies.piecewise.metrics.validation_accuracy
        params: {C: 0.1}
        label: Validation accuracy at C = 0.1
        needs: model
        better: higher
        percent: true
    keep: [samefold.studies.piecewise.kept.decision_regions]
    figures:
      - samefold.studies.piecewise.figures.decision_boundaries
      - samefold.studies.piecewise.figures.accuracy_by_split
    full:
      split: {kind: holdout, train: 0.7, repeats: 50}
    claims:
      - text: A linear SVM with C chosen on validation rows reaches 83.33% on the test rows
        method: linear_kernel_svm
        reaches: 83.33
      - text: At C = 0.1 it reaches 77.77% on the validation rows
        method: linear_kernel_svm
        metric: validation_accuracy
        reaches: 77.77

  piecewise_cnn:
    title: A CNN on elderly against child
    paper: *paper
    description: >-
      The paper's photographs are private. FairFace stands in, at 64×64: 1,000 images of its
      training part to train and 394 of its validation part to test, half of each class. The
      repeats share those rows and differ in seed.
    datasets: [fairface]
    methods: [plain_cnn, linear_svm, gradient_svm]
    overrides:
      plain_cnn: {params: {keep_epochs: true}}
    duplicates: apart
    split: {kind: fixed, column: part, repeats: 3}
    splits_per_job: 1
    reference: plain_cnn
    metrics:
      - function: samefold.studies.piecewise.metrics.training_accuracy
        needs: model
        better: higher
        percent: true
    keep:
      - samefold.studies.piecewise.kept.training_history
      - samefold.studies.piecewise.kept.example_predictions
    figures:
      - samefold.studies.piecewise.figures.training_curves
      - samefold.studies.piecewise.figures.example_predictions
    claims:
      - text: The CNN reaches 99.67% on its training images
        method: plain_cnn
        metric: training_accuracy
        reaches: 99.67
        not_comparable: &private The paper's photographs are private, and these are others
      - text: The CNN reaches 98.68% on held-out images
        method: plain_cnn
        reaches: 98.68
        not_comparable: *private
      - text: The CNN is more accurate than a linear SVM (here on the same images, not on Iris)
        method: plain_cnn
        beats: linear_svm
      - text: The CNN is more accurate than an SVM on gradient histograms
        method: plain_cnn
        beats: gradient_svm
        ours: true

  piecewise_faces:
    title: Sparse codes on elderly against child
    paper: *paper
    description: >-
      The paper proposes sparse codes as features, and reports no experiment with them. These are
      the CNN study's images, with one seed, and with our variants of both approaches.
    datasets: [fairface]
    methods: [sparse_hybrid_svm_paper, sparse_hybrid_svm, cnn, cnn_hybrid_svm, rbf_svm]
    duplicates: apart
    split: {kind: fixed, column: part}
    reference: sparse_hybrid_svm_paper
    keep: [samefold.studies.piecewise.kept.atoms]
    figures: [samefold.studies.piecewise.figures.learned_atoms]
    claims:
      - text: Sparse codes tell the classes apart (read as better than a kernel SVM on pixels)
        method: sparse_hybrid_svm_paper
        variant: sparse_hybrid_svm
        beats: rbf_svm
