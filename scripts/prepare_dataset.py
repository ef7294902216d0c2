from samefold.tasks.prepare_dataset import prepare_dataset
from samefold.tasks.runner import run_job

run_job(prepare_dataset)
