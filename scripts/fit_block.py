from samefold.tasks.fit_block import fit_block
from samefold.tasks.runner import run_job

run_job(fit_block)
