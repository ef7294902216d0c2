# The baselines. Each paper's methods are in its file under studies/.
methods:
  lda:
    estimator: sklearn.discriminant_analysis.LinearDiscriminantAnalysis
    params: {solver: lsqr, shrinkage: auto}
  logistic:
    estimator: sklearn.linear_model.LogisticRegression
    params: {max_iter: 1000}
    grid: {C: [0.01, 0.1, 1, 10, 100]}
  knn:
    estimator: sklearn.neighbors.KNeighborsClassifier
    grid: {n_neighbors: [1, 3, 5, 9, 15]}
  linear_svm:
    estimator: sklearn.svm.LinearSVC
    grid: {C: [0.01, 0.1, 1, 10, 100]}
  rbf_svm:
    estimator: sklearn.svm.SVC
    grid: {C: [0.1, 1, 10, 100]}
    pairwise: true
