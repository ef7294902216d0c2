from samefold.tasks.choose_universum import choose_universum
from samefold.tasks.runner import run_job

run_job(choose_universum)
