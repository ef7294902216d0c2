from samefold.tasks.runner import run_job
from samefold.tasks.write_page import write_page

run_job(write_page)
