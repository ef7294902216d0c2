"""scikit-learn estimators. They know nothing of files or workflows."""
