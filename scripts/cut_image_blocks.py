from samefold.warm.client import run_job

run_job("cut_image_blocks")
