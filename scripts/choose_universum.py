from samefold.warm.client import run_job

run_job("choose_universum")
