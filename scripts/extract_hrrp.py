from samefold.tasks.extract_hrrp import extract_hrrp

from samefold.tasks.runner import run_job

run_job(extract_hrrp)
