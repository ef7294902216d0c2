from samefold.tasks.extract_image_views import extract_image_views

from samefold.tasks.runner import run_job

run_job(extract_image_views)
