# The baselines. Each paper's methods are in its file under studies/.
# A tie on the inner folds goes to the earlier value, so each list starts with the safest.
methods:
  lda:
    estimator: samefold.methods.baselines.lda.ShrinkageLDA
    label: LDA
    description: Linear discriminant analysis with a shrunk covariance
  logistic:
    estimator: samefold.methods.baselines.linear.Logistic
    grid: {C: [10, 1, 100, 0.1, 1000, 0.01, 0.001]}
    label: Logistic
    description: Multinomial logistic regression with a tuned squared penalty
  knn:
    estimator: samefold.methods.baselines.knn.NeighbourVote
    grid: {n_neighbors: [1, 3, 5, 9, 15, 25], weights: [distance, uniform]}
    label: k-NN
    description: The vote of the nearest neighbours, with their number and weights tuned
  linear_svm:
    estimator: samefold.methods.baselines.linear.LinearSVM
    grid: {C: [1, 0.1, 10, 0.01, 100, 0.001]}
    label: Linear SVM
    description: A linear support vector machine for each class, with C tuned
  rbf_svm:
    estimator: samefold.methods.baselines.rbf_svm.GaussianSVM
    grid: {C: [10, 1, 100, 0.1], gamma_factor: [1, 0.25, 4]}
    label: RBF SVM
    description: A Gaussian support vector machine for each pair of classes, with C and gamma tuned
    pairwise: true
