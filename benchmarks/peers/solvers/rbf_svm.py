from benchopt import BaseSolver
from grid_search import tuned_svm
from sklearn.svm import SVC


class Solver(BaseSolver):
    name = "rbf_svm"

    def set_objective(self, problem):
        self.problem = problem

    def run(self, _):
        self.model = tuned_svm(*self.problem, SVC())

    def get_result(self):
        return {"model": self.model}
