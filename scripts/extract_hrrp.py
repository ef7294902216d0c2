from samefold.warm.client import run_job

run_job("extract_hrrp")
