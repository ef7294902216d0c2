from samefold.tasks.runner import run_job
from samefold.tasks.write_tables import write_tables

run_job(write_tables)
