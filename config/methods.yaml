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
  random_forest:
    estimator: samefold.methods.baselines.forest.RandomForest
    label: Random forest
    description: A random forest of 200 trees, with the features per split and the node size tuned
    effort: 20
  boosting:
    estimator: samefold.methods.baselines.boosting.Boosting
    label: Boosting
    description: LightGBM's gradient-boosted trees, with their size and number tuned
    effort: 20
  mlp:
    estimator: samefold.methods.baselines.mlp.Perceptron
    label: MLP
    description: A network with two hidden layers of 100 units, with its penalty and epochs tuned
    effort: 20
  majority:
    estimator: samefold.methods.baselines.majority.Majority
    label: Majority
    description: Always the commonest class of the training rows
