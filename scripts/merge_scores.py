from samefold.tasks.merge_scores import merge_scores
from samefold.tasks.runner import run_job

run_job(merge_scores)
