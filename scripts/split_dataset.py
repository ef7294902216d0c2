from samefold.tasks.runner import run_job
from samefold.tasks.split_dataset import split_dataset

run_job(split_dataset)
