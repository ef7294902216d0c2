from samefold.tasks.add_noise import add_noise
from samefold.tasks.runner import run_job

run_job(add_noise)
