from samefold.tasks.download_files import download_files
from samefold.tasks.runner import run_job

run_job(download_files)
