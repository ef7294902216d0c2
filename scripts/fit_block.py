from samefold.warm.client import run_job

run_job("fit_block")
