from samefold.tasks.draw_figures import draw_figures
from samefold.tasks.runner import run_job

run_job(draw_figures)
