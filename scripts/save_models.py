from samefold.tasks.save_models import save_models

from samefold.tasks.runner import run_job

run_job(save_models)
