from samefold.tasks.cut_image_blocks import cut_image_blocks
from samefold.tasks.runner import run_job

run_job(cut_image_blocks)
